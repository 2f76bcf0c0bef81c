aside: HCP Terraform
