package config

import "testing"

func TestWithoutCredentials(t *testing.T) {
	for source, want := range map[string]string{
		"git::https://robot:pw@git.example.com/net.git//a?ref=v1": "git::https://***@git.example.com/net.git//a?ref=v1",
		"https://token@example.com/net.zip":                       "https://***@example.com/net.zip",
		"https://:token@example.com/net.zip":                      "https://***@example.com/net.zip",
		"https://me@corp:p@ss/wörd@example.com/net.zip":           "https://***@example.com/net.zip",
		"git::ssh://git:pw@example.com/net.git":                   "git::ssh://***@example.com/net.git",
		"git::robot:pw@github.com/acme/net":                       "git::***@github.com/acme/net",
		"git@example.com:net.git?sshkey=LS0t+/Cg==&ref=v1":        "git@example.com:net.git?sshkey=***&ref=v1",
		"s3::https://example.com/n.zip?aws_access_key_secret=k":   "s3::https://example.com/n.zip?aws_access_key_secret=***",
		"https://example.com/get?archive=zip&X-Amz-Signature=0f":  "https://example.com/get?archive=zip&X-Amz-Signature=***",
		`source = "https://u:pw${f("a b")}@example.com/net.zip"`:  `source = "https://***@example.com/net.zip"`,
		"unable to access 'https://u:pw@example.com/a/': 403":     "unable to access 'https://***@example.com/a/': 403",
	} {
		if got := WithoutCredentials(source); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
	for _, source := range []string{
		"acme/net/aws", "../net", "git::git@github.com:acme/net.git?ref=v1&depth=1", "git::ssh://git@example.com:2222/net.git",
		"https://example.com/@acme/net.zip?checksum=sha256:00", "tfr:///acme/net/aws?version=1.0.0", "github.com/acme/net?ref=net@1.0.0",
		`member = "user:me@example.com"`, "a = var.b ?c==1 : false",
	} {
		if got := WithoutCredentials(source); got != source {
			t.Errorf("%s: got %s", source, got)
		}
	}
}
