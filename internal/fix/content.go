package fix

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

var (
	metadataFields = []string{"Labels", "Annotations", "Finalizers"}
	// addedByServer names the maps in which the control plane puts entries of its own.
	addedByServer = map[string][]string{
		"Namespace": {"Labels"}, "Job": {"Labels"},
		"Deployment": {"Annotations"}, "DaemonSet": {"Annotations"},
		"PersistentVolume": {"Annotations"}, "PersistentVolumeClaim": {"Annotations"},
	}
	// withoutDefaults are the built-in kinds that are stored as they are sent.
	withoutDefaults = []string{"ConfigMap", "ServiceAccount", "Role", "ClusterRole", "Lease", "PodDisruptionBudget"}
	// notUpdatable are the kinds that refuse an Update with the object that created them.
	notUpdatable = []string{"Pod", "Job", "PersistentVolumeClaim"}
)

// maxLeaves is how many comparisons read better than a dry run.
const maxLeaves = 6

// content is what a stored object must share with the one that was sent.
type content struct {
	uid      bool
	metadata []string
	leaves   []leaf
	// defaulted are the paths that can only be compared with the server's defaults filled in.
	defaulted []string
	// whole is set where that goes for all of an unstructured object.
	whole bool
}

type leaf struct {
	path string // such as ".Spec.Ports[0].Port"
	test leafTest
}

type leafTest int

const (
	deeplyEqual leafTest = iota
	sameValue
	sameLength
	present
)

// askedFor works out what the code sets in the object of a write. An Update
// also asks for the absence of all that it leaves out.
func askedFor(write *prove.Request, update bool) (*content, error) {
	t := write.File.Info.TypeOf(write.Object)
	fields, ok := syntax.Deref(t).Underlying().(*types.Struct)
	if !ok {
		return nil, errors.New("the object's type is known only at run time, so its fields cannot be compared")
	}
	home, set := fieldsSet(write.File, write.Object, write.Call, 0)
	if _, generated := set["GenerateName"]; generated {
		return nil, errShape
	}
	c := &content{uid: update && set == nil}
	all := update || set == nil
	for _, name := range metadataFields {
		if _, ok := set[name]; ok || all {
			c.metadata = append(c.metadata, name)
		}
	}
	if isUnstructured(t) {
		c.unstructured(home, set["Object"], all)
		return c, nil
	}
	kind := kindOf(t)
	builtIn := strings.HasPrefix(syntax.TypeName(t), "k8s.io/api/")
	if builtIn && (kind == "PersistentVolume" || kind == "PersistentVolumeClaim") {
		c.metadata = slices.DeleteFunc(c.metadata, func(name string) bool { _, ok := set[name]; return name == "Finalizers" && !ok })
	}
	for field := range fields.Fields() {
		value, ok := set[field.Name()]
		if field.Embedded() || !field.Exported() || field.Name() == "Status" || !ok && (!all || builtIn && kind == "Namespace") {
			continue
		}
		path := "." + field.Name()
		if builtIn && slices.Contains(withoutDefaults, kind) {
			c.leaves = append(c.leaves, leaf{path, deeplyEqual})
			continue
		}
		if builtIn && field.Name() == "StringData" {
			path, value = ".Data", nil
		}
		leaves, exact := leavesOf(home, path, field.Type(), value)
		fixed := builtIn && slices.Contains(notUpdatable, kind)
		switch {
		case exact && !all && value != nil && (len(leaves) <= maxLeaves || fixed):
			c.leaves = append(c.leaves, leaves...)
		case fixed:
			return nil, fmt.Errorf("the server fills in parts of a %s, and the code does not show which parts it sets", kind)
		case !slices.Contains(c.defaulted, path):
			c.defaulted = append(c.defaulted, path)
		}
	}
	c.leaves = slices.DeleteFunc(c.leaves, func(l leaf) bool { return slices.Contains(c.defaulted, l.path) })
	if len(c.defaulted) > 0 && (syntax.Member(t, "DeepCopy") == nil || write.Context == nil || syntax.Member(write.File.Info.TypeOf(write.Client), "Update") == nil) {
		return nil, errors.New("the server may fill in defaults, and this client cannot ask it for them")
	}
	return c, nil
}

// unstructured compares the top-level keys. Numbers and maps come back from the
// server as other Go types, so that takes a dry run too.
func (c *content) unstructured(f *syntax.File, object ast.Expr, all bool) {
	c.metadata = metadataFields
	lit, ok := object.(*ast.CompositeLit)
	if c.whole = all || !ok; c.whole {
		return
	}
	for _, element := range lit.Elts {
		pair, _ := element.(*ast.KeyValueExpr)
		key, constant := f.String(pair.Key)
		if !constant || key == "stringData" {
			c.defaulted, c.whole = nil, true
			return
		}
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, key) {
			c.defaulted = append(c.defaulted, ".Object["+strconv.Quote(key)+"]")
		}
	}
}

// fieldsSet returns the top-level and metadata fields that the code sets, with
// the expression of each that is set only in the literal. It returns no map if
// any field may be set.
func fieldsSet(f *syntax.File, object ast.Expr, use ast.Node, depth int) (*syntax.File, map[string]ast.Expr) {
	home, set := f, map[string]ast.Expr{}
	switch value := syntax.Pointee(f.Resolve(syntax.Pointee(object))).(type) {
	case *ast.CompositeLit:
		if !addFields(f, value, set) {
			return nil, nil
		}
	case *ast.CallExpr:
		builder, decl := f.Source(f.Callee(value))
		if decl == nil || depth > 0 {
			return nil, nil
		}
		returns := slices.Collect(syntax.Own[*ast.ReturnStmt](decl.Body))
		returns = slices.DeleteFunc(returns, func(ret *ast.ReturnStmt) bool { return len(ret.Results) > 0 && builder.IsNil(ret.Results[0]) })
		if len(returns) != 1 || len(returns[0].Results) == 0 {
			return nil, nil
		}
		if home, set = fieldsSet(builder, returns[0].Results[0], returns[0], depth+1); set == nil {
			return nil, nil
		}
	default:
		return nil, nil
	}
	v := f.Var(syntax.Pointee(object))
	for _, id := range f.Refs(f.Decl(use), v) {
		if id.Pos() >= use.Pos() || f.Info.Defs[id] != nil || f.IsAssigned(id) {
			continue
		}
		field, known := fieldEdited(f, id)
		if !known {
			return nil, nil
		}
		if field != "" {
			set[field] = nil
		}
	}
	return home, set
}

func addFields(f *syntax.File, lit *ast.CompositeLit, set map[string]ast.Expr) bool {
	for _, element := range lit.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			return false
		}
		name := f.Text(pair.Key)
		if meta, ok := pair.Value.(*ast.CompositeLit); ok && name == "ObjectMeta" {
			addFields(f, meta, set)
		} else if name == "ObjectMeta" {
			for _, field := range metadataFields {
				set[field] = nil
			}
		} else {
			set[name] = pair.Value
		}
	}
	return true
}

// fieldEdited returns the field that a mention of the object may change, which
// is "" for none.
func fieldEdited(f *syntax.File, id *ast.Ident) (field string, known bool) {
	call, _ := syntax.Enclosing[*ast.CallExpr](f, id)
	name := ""
	if called := f.Called(call); strings.Contains(called, "k8s.io/") && f.Stmt(call) == f.Stmt(id) {
		name = called[strings.LastIndexByte(called, '.')+1:]
	}
	for _, field := range metadataFields {
		if strings.HasSuffix(strings.TrimSuffix(name, "s"), strings.TrimSuffix(field, "s")) {
			return field, true
		}
	}
	if sel, ok := f.Parent(id).(*ast.SelectorExpr); ok {
		if inner, ok := f.Parent(sel).(*ast.SelectorExpr); ok && sel.Sel.Name == "ObjectMeta" {
			sel = inner
		}
		if _, isField := f.Info.Uses[sel.Sel].(*types.Var); isField {
			return sel.Sel.Name, sel.Sel.Name != "ObjectMeta"
		}
	}
	harmless := []string{"SetControllerReference", "SetOwnerReference", "SetOwnerReferences", "SetName", "SetNamespace", "SetGroupVersionKind",
		"GetName", "GetNamespace", "ObjectKeyFromObject"}
	request := prove.AsRequest(f, call)
	return "", slices.Contains(harmless, name) || prove.Logs(f, f.Stmt(id)) || request != nil && request.Verb == "Get"
}

// leavesOf returns the comparisons for the parts of a field that value sets, and
// whether they cover all that it sets.
func leavesOf(f *syntax.File, path string, t types.Type, value ast.Expr) (leaves []leaf, exact bool) {
	if !hasDefaults(t) {
		if _, basic := t.Underlying().(*types.Basic); basic {
			return []leaf{{path, sameValue}}, true
		}
		return []leaf{{path, deeplyEqual}}, true
	}
	lit, ok := syntax.Pointee(value).(*ast.CompositeLit)
	if !ok {
		return nil, false
	}
	if syntax.Deref(t) != t {
		leaves = append(leaves, leaf{path, present})
	}
	list, isList := t.Underlying().(*types.Slice)
	if isList {
		leaves = append(leaves, leaf{path, sameLength})
	}
	for i, element := range lit.Elts {
		var inner []leaf
		if pair, keyed := element.(*ast.KeyValueExpr); keyed && f.Var(pair.Key) != nil && f.Var(pair.Key).IsField() {
			inner, exact = leavesOf(f, path+"."+f.Text(pair.Key), f.Var(pair.Key).Type(), pair.Value)
		} else if isList && !keyed {
			inner, exact = leavesOf(f, fmt.Sprintf("%s[%d]", path, i), list.Elem(), element)
		} else {
			exact = false
		}
		if !exact {
			return nil, false
		}
		leaves = append(leaves, inner...)
	}
	return leaves, true
}

// hasDefaults reports whether the server may fill in parts of a value of type t.
func hasDefaults(t types.Type) bool {
	switch under := t.Underlying().(type) {
	case *types.Pointer:
		return hasDefaults(under.Elem())
	case *types.Slice:
		return hasDefaults(under.Elem())
	case *types.Map:
		return hasDefaults(under.Elem())
	case *types.Struct:
		return !strings.HasPrefix(syntax.TypeName(t), "k8s.io/apimachinery/")
	}
	return false
}
