output "url" {
  value = "http://${aws_route53_record.site["www"].fqdn}"
}

output "database_host" {
  value = module.database.host
}
