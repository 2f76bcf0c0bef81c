variable "name" {
  type = string
}

variable "vpc_id" {
  type = string
}

variable "subnet_ids" {
  type = list(string)
}

variable "instance_class" {
  type = string
}

variable "clients" {
  type = map(string)
}

variable "tags" {
  type = map(string)
}
