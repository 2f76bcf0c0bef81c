// Package backend knows which stored object each type of backend keeps a state in.
// Its texts may have holes, as in package partial.
package backend

import (
	"path"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/lang/partial"
)

// A Type is one type of backend.
type Type struct {
	// Store holds the settings that must be given, and say where objects are kept.
	Store []string
	// Server holds those that say so too, but often come from the environment.
	Server []string
	// Endpoints holds the names of the setting that replaces the cloud's own service, the newest first.
	Endpoints []string
	// Naming holds those that name the object, the chief one first.
	Naming []string
	// Object returns the object's final name, or "" where the backend has none for the workspace.
	Object func(get Getter, workspace string) string
}

// A Getter returns a setting as a pattern, or a fallback where it is not set.
type Getter func(name, fallback string) string

// DefaultWorkspace is the one in which Terraform runs unasked.
const DefaultWorkspace = "default"

// Types holds the backends by name.
var Types = map[string]Type{
	"local": {Naming: []string{"path", "workspace_dir"}, Object: func(get Getter, w string) string {
		if w == DefaultWorkspace {
			return get("path", "terraform.tfstate")
		}
		return path.Join(get("workspace_dir", "terraform.tfstate.d"), w, "terraform.tfstate")
	}},
	"s3": {Store: []string{"bucket"}, Endpoints: []string{"endpoints.s3", "endpoint"}, Naming: []string{"key", "workspace_key_prefix"}, Object: func(get Getter, w string) string {
		if w == DefaultWorkspace {
			return get("key", partial.Hole)
		}
		return path.Join(get("workspace_key_prefix", "env:"), w, get("key", partial.Hole))
	}},
	"gcs": {Store: []string{"bucket"}, Endpoints: []string{"storage_custom_endpoint"}, Naming: []string{"prefix"}, Object: func(get Getter, w string) string {
		return path.Join(strings.Trim(get("prefix", ""), "/"), w+".tfstate")
	}},
	"azurerm": {Store: []string{"storage_account_name", "container_name"}, Server: []string{"environment"}, Endpoints: []string{"metadata_host", "endpoint"},
		Naming: []string{"key"}, Object: suffixed("key", "env:")},
	"consul": {Server: []string{"address", "datacenter"}, Naming: []string{"path"}, Object: suffixed("path", "-env:")},
	"http": {Naming: []string{"address"}, Object: func(get Getter, w string) string {
		if w == DefaultWorkspace {
			return get("address", partial.Hole)
		}
		return ""
	}},
	"pg": {Store: []string{"conn_str"}, Naming: []string{"schema_name", "table_name"}, Object: func(get Getter, w string) string {
		return get("schema_name", "terraform_remote_state") + "." + get("table_name", "states") + "/" + w
	}},
	"kubernetes": {Server: []string{"host", "config_context", "config_context_cluster", "config_path"}, Naming: []string{"secret_suffix", "namespace"}, Object: func(get Getter, w string) string {
		return get("namespace", "default") + "/tfstate-" + w + "-" + get("secret_suffix", partial.Hole)
	}},
	"oss":    {Store: []string{"bucket"}, Endpoints: []string{"endpoint"}, Naming: []string{"key", "prefix"}, Object: prefixed("env:")},
	"cos":    {Store: []string{"bucket"}, Endpoints: []string{"endpoint", "domain"}, Naming: []string{"key", "prefix"}, Object: prefixed("")},
	"remote": hosted,
	"cloud":  hosted,
}

// hosted is HCP Terraform and its like, which ignore the case of a workspace's name.
var hosted = Type{Store: []string{"organization", "hostname"}, Naming: []string{"workspaces.name", "workspaces.prefix"}, Object: func(get Getter, w string) string {
	name, prefix := get("workspaces.name", ""), get("workspaces.prefix", "")
	if name == "" && w != DefaultWorkspace {
		name = prefix + strings.TrimPrefix(w, prefix)
	}
	return strings.ToLower(name)
}}

// IsHosted reports whether a type keeps its states in workspaces of HCP Terraform or its like.
func IsHosted(backendType string) bool { return backendType == "remote" || backendType == "cloud" }

func suffixed(setting, separator string) func(Getter, string) string {
	return func(get Getter, w string) string {
		if w == DefaultWorkspace {
			return get(setting, partial.Hole)
		}
		return get(setting, partial.Hole) + separator + w
	}
}

func prefixed(fallback string) func(Getter, string) string {
	return func(get Getter, w string) string {
		if w == DefaultWorkspace {
			w = ""
		}
		return path.Join(strings.Trim(get("prefix", fallback), "/"), w, get("key", "terraform.tfstate"))
	}
}

// Where returns the parts of the place in which a backend keeps its objects.
func (b Type) Where(get Getter) (parts []string) {
	for _, name := range b.Store {
		switch name {
		case "hostname":
			parts = append(parts, strings.ToLower(get(name, "app.terraform.io")))
		case "organization":
			parts = append(parts, strings.ToLower(get(name, partial.Hole)))
		case "conn_str":
			parts = append(parts, databaseOf(get(name, partial.Hole)))
		default:
			parts = append(parts, get(name, partial.Hole))
		}
	}
	for _, name := range b.Server {
		parts = append(parts, get(name, ""))
	}
	return append(parts, b.Endpoint(get))
}

// ownServices holds the domains of the clouds' own services, whose endpoints all serve the same objects.
var ownServices = []string{".amazonaws.com", ".googleapis.com", ".azure.com", ".aliyuncs.com", ".myqcloud.com"}

// Endpoint returns the server that takes the place of the cloud's own, without credentials, or "".
func (b Type) Endpoint(get Getter) string {
	for _, name := range b.Endpoints {
		address := get(name, "")
		if address == "" {
			continue
		}
		if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
			address = rest
		}
		address, _, _ = strings.Cut(address[strings.LastIndex(address, "@")+1:], "?")
		host, below, _ := strings.Cut(address, "/")
		host = strings.TrimSuffix(strings.ToLower(host), ":443")
		if slices.ContainsFunc(ownServices, func(domain string) bool { return strings.HasSuffix(host, domain) }) {
			return ""
		}
		return path.Join(host, below)
	}
	return ""
}

// Settings returns all that tell one state from another, those that name the object first.
func (b Type) Settings() []string { return slices.Concat(b.Naming, b.Store, b.Server, b.Endpoints) }

// databaseOf returns the host and the database of a connection string, and none of its credentials.
func databaseOf(connection string) string {
	if _, rest, isURL := strings.Cut(connection, "://"); isURL {
		rest, _, _ = strings.Cut(rest[strings.LastIndex(rest, "@")+1:], "?")
		return strings.Replace(rest, ":5432/", "/", 1)
	}
	fields := map[string]string{"host": partial.Hole, "dbname": partial.Hole}
	for _, field := range strings.Fields(connection) {
		name, value, _ := strings.Cut(field, "=")
		fields[name] = value
	}
	return fields["host"] + "/" + fields["dbname"]
}

// NamesState reports whether a setting of a backend is part of its state's identity.
func NamesState(backendType, setting string) bool {
	b := Types[backendType]
	return slices.Contains(slices.Concat(b.Store, b.Naming), setting) || IsHosted(backendType) && setting == "workspaces"
}
