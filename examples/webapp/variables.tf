variable "environment" {
  description = "Goes into every name and tag."
  type        = string
  default     = "staging"
}

variable "region" {
  type    = string
  default = "eu-west-1"
}

variable "domain" {
  description = "An existing Route 53 zone."
  type        = string
  default     = "example.com"
}

variable "network" {
  type = object({
    cidr        = string
    zones       = list(string)
    nat_gateway = optional(bool, false)
  })
  default = {
    cidr  = "10.0.0.0/16"
    zones = ["eu-west-1a", "eu-west-1b"]
  }
}

variable "app" {
  type = object({
    instance_type = optional(string, "t3.small")
    replicas      = optional(number, 3)
    port          = optional(number, 8080)
  })
  default = {}
}

variable "release" {
  description = "The version to run. A new one replaces the servers."
  type        = string
  default     = "1.4.2"
}

variable "database_class" {
  type    = string
  default = "db.t4g.micro"
}

variable "tags" {
  type    = map(string)
  default = {}
}
