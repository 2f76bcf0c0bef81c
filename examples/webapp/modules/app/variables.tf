variable "name" {
  type = string
}

variable "vpc_id" {
  type = string
}

variable "public_subnet_ids" {
  type = list(string)
}

variable "subnet_ids" {
  type = list(string)
}

variable "instance_type" {
  type = string
}

variable "replicas" {
  type = number
}

variable "port" {
  type = number
}

variable "release" {
  type = string
}

variable "database_host" {
  type = string
}

variable "tags" {
  type = map(string)
}
