terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
  }
}

provider "aws" {
  region = var.region
}

locals {
  name = "shop-${var.environment}"
  tags = merge(var.tags, { Environment = var.environment })
}

module "network" {
  source = "./modules/network"

  name        = local.name
  cidr        = var.network.cidr
  zones       = var.network.zones
  nat_gateway = var.network.nat_gateway
  tags        = local.tags
}

module "app" {
  source = "./modules/app"

  name              = local.name
  vpc_id            = module.network.vpc_id
  public_subnet_ids = module.network.public_subnet_ids
  subnet_ids        = module.network.private_subnet_ids
  instance_type     = var.app.instance_type
  replicas          = var.app.replicas
  port              = var.app.port
  release           = var.release
  database_host     = module.database.host
  tags              = local.tags
}

module "database" {
  source = "./modules/database"

  name           = local.name
  vpc_id         = module.network.vpc_id
  subnet_ids     = module.network.private_subnet_ids
  instance_class = var.database_class
  clients        = { app = module.app.security_group_id }
  tags           = local.tags
}

data "aws_route53_zone" "this" {
  name = var.domain
}

resource "aws_route53_record" "site" {
  for_each = toset(["www", "api"])

  zone_id = data.aws_route53_zone.this.zone_id
  name    = "${each.key}.${var.domain}"
  type    = "CNAME"
  ttl     = 300
  records = [module.app.dns_name]
}
