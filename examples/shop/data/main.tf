terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }

  backend "s3" {
    bucket = "example-shop-state"
    key    = "data.tfstate"
    region = "eu-west-1"
  }
}

provider "aws" {
  region = "eu-west-1"
}

data "terraform_remote_state" "network" {
  backend = "s3"
  config = {
    bucket = "example-shop-state"
    key    = "network.tfstate"
    region = "eu-west-1"
  }
}

locals {
  network = data.terraform_remote_state.network.outputs
}

resource "aws_security_group" "database" {
  name   = "database"
  vpc_id = local.network.vpc_id
}

resource "aws_db_subnet_group" "this" {
  subnet_ids = local.network.private_subnets
}

resource "aws_db_instance" "catalogue" {
  identifier                  = "catalogue"
  engine                      = "postgres"
  instance_class              = "db.t4g.small"
  allocated_storage           = 20
  username                    = "shop"
  manage_master_user_password = true
  db_subnet_group_name        = aws_db_subnet_group.this.name
  vpc_security_group_ids      = [aws_security_group.database.id]
}

output "database_address" {
  value = aws_db_instance.catalogue.address
}

output "database_group" {
  value = aws_security_group.database.id
}
