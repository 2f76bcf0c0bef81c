package plan

import (
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan/policy"
)

// policyArguments holds, by type, the argument that the AWS provider compares by its meaning.
var policyArguments = map[string]string{
	"aws_ecr_repository_policy":                 "policy",
	"aws_efs_file_system_policy":                "policy",
	"aws_iam_group_policy":                      "policy",
	"aws_iam_policy":                            "policy",
	"aws_iam_role":                              "assume_role_policy",
	"aws_iam_role_policy":                       "policy",
	"aws_iam_user_policy":                       "policy",
	"aws_kms_key":                               "policy",
	"aws_kms_key_policy":                        "policy",
	"aws_opensearch_domain_policy":              "access_policies",
	"aws_s3_bucket_policy":                      "policy",
	"aws_secretsmanager_secret_policy":          "policy",
	"aws_sns_topic":                             "policy",
	"aws_sns_topic_policy":                      "policy",
	"aws_sqs_queue":                             "policy",
	"aws_sqs_queue_policy":                      "policy",
	"aws_ssoadmin_permission_set_inline_policy": "inline_policy",
	"aws_vpc_endpoint":                          "policy",
}

// byMeaning judges anew the differences that lie between two policies. Where the
// provider is not known to compare by meaning, one in spelling alone is possible.
func (p *planner) byMeaning(in *eval.Instance, found []Argument) (judged []Argument) {
	if in.Object.Call != nil || in.Tree.Module.ProviderSource(in.Object.Provider) != "hashicorp/aws" {
		return found
	}
	for _, a := range found {
		before, after := policy.Parse(a.Before), policy.Parse(a.After)
		if before == nil || after == nil || a.Opened || p.Head.Pending(a.After) {
			judged = append(judged, a)
			continue
		}
		relation := policy.Compare(before, after)
		isCompared := a.Name() == policyArguments[in.Object.Type]
		a.Certain = relation == policy.Different && (a.Certain || isCompared && in.Schema() != nil)
		if relation != policy.Same || !isCompared || !sameSensitivity(a.Before, a.After) {
			judged = append(judged, a)
		}
	}
	return judged
}
