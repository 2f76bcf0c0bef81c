aside: IAM
