variable "name" {
  type = string
}

variable "cidr" {
  type = string
}

variable "zones" {
  type = list(string)
}

variable "nat_gateway" {
  type = bool
}

variable "tags" {
  type = map(string)
}
