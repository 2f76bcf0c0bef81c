data "aws_ssm_parameter" "image" {
  name = "/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64"
}

resource "aws_security_group" "this" {
  name   = "${var.name}-app"
  vpc_id = var.vpc_id

  dynamic "ingress" {
    for_each = { (80) = "0.0.0.0/0", (var.port) = "10.0.0.0/8" }

    content {
      protocol    = "tcp"
      from_port   = ingress.key
      to_port     = ingress.key
      cidr_blocks = [ingress.value]
    }
  }

  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "terraform_data" "release" {
  input = var.release
}

resource "aws_instance" "web" {
  count = var.replicas

  ami                    = data.aws_ssm_parameter.image.value
  instance_type          = var.instance_type
  subnet_id              = element(var.subnet_ids, count.index)
  vpc_security_group_ids = [aws_security_group.this.id]
  tags                   = merge(var.tags, { Name = "${var.name}-${count.index}" })

  user_data = templatefile("${path.module}/templates/user_data.sh.tftpl", {
    database_host = var.database_host
    port          = var.port
    release       = var.release
  })

  lifecycle {
    replace_triggered_by = [terraform_data.release]
  }
}

resource "aws_lb" "this" {
  name            = var.name
  subnets         = var.public_subnet_ids
  security_groups = [aws_security_group.this.id]
}

resource "aws_lb_target_group" "web" {
  vpc_id   = var.vpc_id
  protocol = "HTTP"
  port     = var.port
}

resource "aws_lb_target_group_attachment" "web" {
  count = var.replicas

  target_group_arn = aws_lb_target_group.web.arn
  target_id        = aws_instance.web[count.index].id
}

resource "aws_lb_listener" "http" {
  load_balancer_arn = aws_lb.this.arn
  protocol          = "HTTP"
  port              = 80

  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.web.arn
  }
}
