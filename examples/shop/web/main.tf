terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }

  backend "s3" {
    bucket = "example-shop-state"
    key    = "web.tfstate"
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

data "terraform_remote_state" "data" {
  backend = "s3"
  config = {
    bucket = "example-shop-state"
    key    = "data.tfstate"
    region = "eu-west-1"
  }
}

data "aws_sqs_queue" "orders" {
  name = "orders"
}

data "aws_acm_certificate" "shop" {
  domain = "shop.example.com"
}

locals {
  network = data.terraform_remote_state.network.outputs
  data    = data.terraform_remote_state.data.outputs
}

resource "aws_security_group" "balancer" {
  name   = "balancer"
  vpc_id = local.network.vpc_id

  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["0.0.0.0/0"]
  }

  egress {
    protocol    = "tcp"
    from_port   = 8080
    to_port     = 8080
    cidr_blocks = ["10.0.0.0/16"]
  }
}

resource "aws_lb" "this" {
  load_balancer_type = "application"
  subnets            = local.network.public_subnets
  security_groups    = [aws_security_group.balancer.id]
}

resource "aws_lb_target_group" "storefront" {
  vpc_id      = local.network.vpc_id
  target_type = "ip"
  protocol    = "HTTP"
  port        = 8080
}

resource "aws_lb_listener" "https" {
  load_balancer_arn = aws_lb.this.arn
  protocol          = "HTTPS"
  port              = 443
  certificate_arn   = data.aws_acm_certificate.shop.arn

  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.storefront.arn
  }
}

resource "aws_security_group" "storefront" {
  name   = "storefront"
  vpc_id = local.network.vpc_id

  ingress {
    protocol        = "tcp"
    from_port       = 8080
    to_port         = 8080
    security_groups = [aws_security_group.balancer.id]
  }

  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_vpc_security_group_ingress_rule" "database" {
  security_group_id            = local.data.database_group
  referenced_security_group_id = aws_security_group.storefront.id
  ip_protocol                  = "tcp"
  from_port                    = 5432
  to_port                      = 5432
}

resource "aws_iam_role" "storefront" {
  name = "storefront"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ecs-tasks.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy" "storefront" {
  role = aws_iam_role.storefront.id
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sqs:SendMessage", Resource = data.aws_sqs_queue.orders.arn }]
  })
}

resource "aws_ecs_cluster" "this" {
  name = "shop"
}

resource "aws_ecs_task_definition" "storefront" {
  family                   = "storefront"
  requires_compatibilities = ["FARGATE"]
  network_mode             = "awsvpc"
  cpu                      = 512
  memory                   = 1024
  task_role_arn            = aws_iam_role.storefront.arn
  container_definitions = jsonencode([{
    name         = "storefront"
    image        = "example.com/storefront:1.4"
    portMappings = [{ containerPort = 8080 }]
    environment = [
      { name = "DATABASE_HOST", value = local.data.database_address },
      { name = "ORDERS_QUEUE", value = data.aws_sqs_queue.orders.url },
    ]
  }])
}

resource "aws_ecs_service" "storefront" {
  name            = "storefront"
  cluster         = aws_ecs_cluster.this.id
  task_definition = aws_ecs_task_definition.storefront.arn
  launch_type     = "FARGATE"
  desired_count   = 2

  network_configuration {
    subnets         = local.network.private_subnets
    security_groups = [aws_security_group.storefront.id]
  }

  load_balancer {
    target_group_arn = aws_lb_target_group.storefront.arn
    container_name   = "storefront"
    container_port   = 8080
  }
}
