# Each output is compared with what the real provider gives.
provider "aws" {
  region                      = "eu-west-1"
  access_key                  = "dummy"
  secret_key                  = "dummy"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
}
provider "aws" {
  alias                       = "china"
  region                      = "cn-north-1"
  access_key                  = "dummy"
  secret_key                  = "dummy"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
}

data "aws_iam_policy_document" "empty" {}
data "aws_iam_policy_document" "full" {
  policy_id = "all"
  statement {
    sid       = "First"
    actions   = ["s3:Get*", "s3:Put*", "ec2:A", "s3:Get*"]
    resources = ["arn:aws:s3:::b/&{aws:username}/<&>", "arn:aws:s3:::a"]
    principals {
      type        = "AWS"
      identifiers = ["b", "c", "a"]
    }
    principals {
      type        = "Service"
      identifiers = ["x&{y}"]
    }
    condition {
      test     = "StringLike"
      variable = "s3:prefix"
      values   = ["b", "c", "a/&{aws:username}"]
    }
    condition {
      test     = "Bool"
      variable = "aws:SecureTransport"
      values   = [false]
    }
    condition {
      test     = "StringLike"
      variable = "other"
      values   = []
    }
  }
  statement {
    effect        = "Deny"
    actions       = []
    not_actions   = ["a:&{B}"]
    not_resources = ["*"]
    not_principals {
      type        = "*"
      identifiers = ["*"]
    }
  }
  dynamic "statement" {
    for_each = ["AWS", "Federated"]
    content {
      principals {
        type        = statement.value
        identifiers = ["*"]
      }
    }
  }
}
data "aws_iam_policy_document" "repeats" {
  statement {
    principals {
      type        = "AWS"
      identifiers = ["a", "d"]
    }
    principals {
      type        = "AWS"
      identifiers = ["c"]
    }
    principals {
      type        = "AWS"
      identifiers = ["b", "e", "a"]
    }
    condition {
      test     = "StringLike"
      variable = "v"
      values   = ["b", "a"]
    }
    condition {
      test     = "StringLike"
      variable = "v"
      values   = ["c"]
    }
  }
}
data "aws_iam_policy_document" "merged" {
  source_policy_documents = [
    data.aws_iam_policy_document.full.json,
    "",
    jsonencode({ Version = "2008-10-17", Id = "old", Statement = [
      { Sid = "Second", Effect = "Allow", Action = ["b", "a", "c"], Resource = ["*"], Principal = { AWS = ["x", "z", "y"], Service = ["s"] } },
      { Sid = "Third", Action = "a", Principal = "*", Condition = { Bool = { k = true, l = ["x"] } } },
      { Sid = "Fourth", Effect = "Allow", Action = "a" },
    ] }),
  ]
  override_policy_documents = [
    jsonencode({ Statement = [{ Sid = "Fourth", Effect = "Deny", Action = "b" }, { Effect = "Deny", Action = "c" }] }),
  ]
  statement {
    sid     = "First"
    actions = ["replaced"]
  }
  statement {
    actions = ["added"]
  }
}
data "aws_region" "here" {}
data "aws_partition" "here" {}
data "aws_partition" "china" { provider = aws.china }

output "empty" { value = data.aws_iam_policy_document.empty.json }
output "full" { value = data.aws_iam_policy_document.full.json }
output "minified" { value = data.aws_iam_policy_document.full.minified_json }
output "repeats" { value = data.aws_iam_policy_document.repeats.minified_json }
output "merged" { value = data.aws_iam_policy_document.merged.minified_json }
output "region" { value = join(" ", [data.aws_region.here.name, data.aws_region.here.region, data.aws_region.here.id]) }
output "partition" { value = join(" ", [data.aws_partition.here.partition, data.aws_partition.here.id, data.aws_partition.here.dns_suffix, data.aws_partition.here.reverse_dns_prefix]) }
output "china" { value = join(" ", [data.aws_partition.china.partition, data.aws_partition.china.dns_suffix, data.aws_partition.china.reverse_dns_prefix]) }
