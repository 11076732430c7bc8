package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

var (
	rbacMarker      = regexp.MustCompile(`^//\s*\+kubebuilder:rbac:`)
	markerResources = regexp.MustCompile(`\bresources=(\{[^}]*\}|[^,\s]*)`)
	markerVerbs     = regexp.MustCompile(`\bverbs=(\{[^}]*\}|[^,\s]*)`)
)

// needs notes the permissions that a new request needs on the object of
// request, and adds them to the package's kubebuilder marker for it.
func (r *rewriter) needs(request *prove.Request, verbs []string) {
	resource := resourceOf(request.File.Info.TypeOf(request.Object))
	note := "needs permission to " + strings.Join(verbs, ", ") + " " + resource
	if resource == "" {
		note += "the object"
	}
	if r.extendMarker(request.File, resource, verbs) {
		note += " (added to the RBAC marker: regenerate the manifests)"
	}
	r.notes = append(r.notes, note)
}

func (r *rewriter) extendMarker(home *syntax.File, resource string, verbs []string) bool {
	var file *syntax.File
	var marker *ast.Comment
	for _, tree := range append([]*ast.File{home.AST}, home.Files...) {
		for _, group := range tree.Comments {
			for _, comment := range group.List {
				if !rbacMarker.MatchString(comment.Text) || !slices.Contains(markerList(markerResources, comment.Text), resource) {
					continue
				}
				granted := markerList(markerVerbs, comment.Text)
				verbs = slices.DeleteFunc(slices.Clone(verbs), func(verb string) bool {
					return slices.Contains(granted, verb) || slices.Contains(granted, "*")
				})
				if marker == nil && len(granted) > 0 {
					file, marker = home.Sibling(tree), comment
				}
			}
		}
	}
	if file == nil || len(verbs) == 0 {
		return false
	}
	// A marker for several resources would grant more than is needed.
	if len(markerList(markerResources, marker.Text)) > 1 {
		text := markerResources.ReplaceAllString(marker.Text, "resources="+resource)
		r.Insert(file, marker.Pos(), markerVerbs.ReplaceAllString(text, "verbs="+strings.Join(verbs, ";"))+"\n")
		return true
	}
	at := markerVerbs.FindStringSubmatchIndex(marker.Text)
	all := append(markerList(markerVerbs, marker.Text), verbs...)
	r.ReplaceRange(file, marker.Pos()+token.Pos(at[2]), marker.Pos()+token.Pos(at[3]), strings.Join(all, ";"))
	return true
}

func markerList(key *regexp.Regexp, marker string) []string {
	match := key.FindStringSubmatch(marker)
	if match == nil {
		return nil
	}
	return strings.FieldsFunc(match[1], func(r rune) bool { return strings.ContainsRune(`{}"; ,`, r) })
}

// kindOf returns the name of an object's type, or "" if only the running program knows it.
func kindOf(t types.Type) string {
	named, ok := types.Unalias(syntax.Deref(t)).(*types.Named)
	if !ok || types.IsInterface(t) || isUnstructured(t) {
		return ""
	}
	return named.Obj().Name()
}

// resourceOf guesses the resource of an object's type as Kubernetes itself does.
func resourceOf(t types.Type) string {
	kind := strings.ToLower(kindOf(t))
	switch {
	case kind == "", kind == "endpoints":
		return kind
	case strings.HasSuffix(kind, "s"):
		return kind + "es"
	case strings.HasSuffix(kind, "y") && !strings.HasSuffix(kind, "ay") && !strings.HasSuffix(kind, "ey"):
		return strings.TrimSuffix(kind, "y") + "ies"
	}
	return kind + "s"
}
