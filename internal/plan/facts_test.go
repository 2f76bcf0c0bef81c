package plan_test

import "testing"

func requiring(name, constraint string) string {
	return `terraform {; required_providers {; ` + name + ` = { version = "` + constraint + `" }; }; }; `
}

func TestWhatAnUpdateRecomputes(t *testing.T) {
	const template = `DATA "r" { triggers_replace = aws_launch_template.t.latest_version }; DATA "s" { triggers_replace = aws_launch_template.t.arn }; resource "aws_launch_template" "t" {; `
	const function = `DATA "r" { triggers_replace = aws_lambda_function.f.qualified_arn }; DATA "s" { triggers_replace = aws_lambda_function.f.invoke_arn }; resource "aws_lambda_function" "f" {; `
	const cluster = `DATA "r" { triggers_replace = aws_eks_cluster.c.vpc_config[0].cluster_security_group_id }; resource "aws_eks_cluster" "c" {; `
	run(t, "", []row{
		{"surely", template + `image_id = "«a¦b»"; }`, "~aws_launch_template.t !r"},
		{"perhaps", function + `memory_size = «256¦512»; }`, "~aws_lambda_function.f !?r"},
		{"not for this argument", function + `tags = { a = «1¦2» }; }`, "~aws_lambda_function.f"},
		{"in the block that is edited", cluster + `vpc_config { endpoint_private_access = «false¦true» }; }`, "~aws_eks_cluster.c"},
		{"what is made of the tags", `DATA "r" { input = aws_vpc.v.tags_all }; resource "aws_vpc" "v" { tags = { a = «1¦2» } }`, "~aws_vpc.v ~?r"},
	})
}

func TestRulesOfProviders(t *testing.T) {
	const server = `resource "aws_instance" "i" {; user_data = "«a¦b»"; `
	run(t, "", []row{
		{"a switch that is off", server + `}`, "~aws_instance.i"},
		{"on", server + `user_data_replace_on_change = true; }`, "!aws_instance.i"},
		{"unknown", `variable "on" { type = bool }; ` + server + `user_data_replace_on_change = var.on; }`, "!?aws_instance.i"},
		{"a disk that grows", `resource "google_compute_disk" "d" { size = «10¦20» }`, "~google_compute_disk.d"},
		{"one that shrinks", `resource "google_compute_disk" "d" { size = «20¦10» }`, "!google_compute_disk.d"},
		{"tags of a flexible server", `resource "azurerm_postgresql_flexible_server" "s" { tags = { a = «1¦2» } }`, "~azurerm_postgresql_flexible_server.s"},
		{"a block that says something", `resource "aws_lambda_function" "f" {; «¦environment { variables = { a = 1 } }»; }`, "~aws_lambda_function.f"},
		{"one that does not", `resource "aws_lambda_function" "f" {; «¦environment {}»; }`, "~?aws_lambda_function.f"},
		{"one more of a computed set", `resource "aws_security_group" "g" {; ingress { from_port = 1 }; «¦ingress { from_port = 2 }»; }`, "~aws_security_group.g"},
		{"not what the API filled in", `resource "aws_vpc" "v" { «¦enable_dns_hostnames = true» }`, "~aws_vpc.v"},
		{"what it filled in", `resource "aws_vpc" "v" { «¦enable_dns_hostnames = false» }`, "~?aws_vpc.v"},
		{"an edit of what replaces by coming", `resource "aws_vpc_security_group_ingress_rule" "r" { cidr_ipv4 = "10.«0¦1».0.0/16" }`, "~aws_vpc_security_group_ingress_rule.r"},
		{"its coming", `resource "aws_vpc_security_group_ingress_rule" "r" { «¦cidr_ipv4 = "10.0.0.0/16"» }`, "!?aws_vpc_security_group_ingress_rule.r"},
		{"tags of a huge type", `resource "aws_wafv2_web_acl" "w" { tags = { a = «1¦2» } }`, "~aws_wafv2_web_acl.w"},
		{"timeouts", `resource "aws_eks_cluster" "c" {; «¦timeouts { create = "1h" }»; }`, ""},
		{"a write-only value", `resource "aws_ssm_parameter" "p" { value_wo = "«a¦b»" }`, ""},
		{"its version", `resource "aws_ssm_parameter" "p" { value_wo_version = «1¦2» }`, "~aws_ssm_parameter.p"},
		{"no keepers", `resource "random_id" "i" { «¦keepers = {}» }`, "!?random_id.i"},
		{"another major version", requiring("random", "~> 2.0") + `resource "random_id" "i" { byte_length = «4¦8» }`, "!?random_id.i"},
	})
}

func TestWhatResourcesInherit(t *testing.T) {
	const vpc = `resource "aws_vpc" "v" {; `
	const edited = `provider "aws" {; default_tags { tags = { a = «1¦2» } }; }; `
	run(t, "", []row{
		{"default tags", edited + vpc + `}; resource "aws_route" "untagged" {}`, "~aws_vpc.v"},
		{"the first of them", `provider "aws" {; «¦default_tags { tags = { a = 1 } }»; }; ` + vpc + `}`, "~aws_vpc.v"},
		{"respelt", `provider "aws" {; default_tags { tags = { a = «1¦"1"» } }; }; ` + vpc + `}`, ""},
		{"overridden", edited + vpc + `tags = { a = 3 }; }`, ""},
		{"perhaps overridden", `variable "t" {}; ` + edited + vpc + `tags = var.t; }`, "~?aws_vpc.v"},
		{"perhaps ignored", edited + vpc + `lifecycle { ignore_changes = all }; }`, "~?aws_vpc.v"},
		{"unknown", `variable "t" {}; provider "aws" {; default_tags { tags = var.t.«a¦b» }; }; ` + vpc + `}`, "~?aws_vpc.v"},
		{"of another configuration", edited + `provider "aws" { alias = "b" }; ` + vpc + `provider = aws.b; }`, ""},
		{"in a module", edited + "module \"m\" { source = \"./m\" }\n-- m/main.tf --\n" + vpc + `}`, "~module.m.aws_vpc.v"},
		{"a module that is not on disk", edited + `module "m" { source = "a/b/c" }`, `provider["aws"]`},
		{"a reader of them", edited + `data "aws_default_tags" "t" {}; ` + vpc + `}`, `~aws_vpc.v provider["aws"]`},
		{"default labels, which some types keep elsewhere", `provider "google" { default_labels = { a = «1¦2» } }; resource "google_storage_bucket" "b" {}`, `~google_storage_bucket.b provider["google"]`},
		{"the region", `provider "aws" { region = "«a¦b»" }; ` + vpc + `}; resource "aws_iam_role" "global" {}`, `!aws_vpc.v provider["aws"]`},
		{"not before aws 6", requiring("aws", "~> 4.0") + `provider "aws" { region = "«a¦b»" }; ` + vpc + `}`, `provider["aws"]`},
		{"not where it is set", `provider "aws" { region = "«a¦b»" }; ` + vpc + `region = "a"; }`, `provider["aws"]`},
	})
}
