package manifest

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/storage/names"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/config/crd"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// schema is a CRD, in the forms in which the API server uses it.
type schema struct {
	structure *structuralschema.Structural
	values    validation.SchemaValidator
	rules     *cel.Validator
}

// schemas holds the schema of each kind.
var schemas = map[string]func() *schema{
	v1alpha1.RunKind:             schemaOf("workflowruns"),
	v1alpha1.TriggerKind:         schemaOf("runtriggers"),
	v1alpha1.PoolKind:            schemaOf("runnerpools"),
	v1alpha1.TemplateKind:        schemaOf("runtemplates"),
	v1alpha1.ClusterTemplateKind: schemaOf("clusterruntemplates"),
}

func schemaOf(resource string) func() *schema {
	return sync.OnceValue(func() *schema {
		loaded, err := loadSchema("bases/reprise.dev_" + resource + ".yaml")
		if err != nil {
			panic(fmt.Sprintf("the embedded CRD cannot be used: %v", err))
		}
		return loaded
	})
}

func loadSchema(path string) (*schema, error) {
	var definition apiextensionsv1.CustomResourceDefinition
	text, err := crd.Files.ReadFile(path)
	if err = cmp.Or(err, yaml.Unmarshal(text, &definition)); err != nil {
		return nil, err
	}
	var root apiextensions.JSONSchemaProps
	err = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(definition.Spec.Versions[0].Schema.OpenAPIV3Schema, &root, nil)
	if err != nil {
		return nil, err
	}
	s := &schema{}
	if s.structure, err = structuralschema.NewStructural(&root); err != nil {
		return nil, err
	}
	s.rules = cel.NewValidator(s.structure, true, celconfig.PerCallLimit)
	s.values, _, err = validation.NewSchemaValidator(&root)
	return s, err
}

// admit does to an object what the API server does when it is created with strict validation.
func (s *schema) admit(object *unstructured.Unstructured) Problems {
	problems := admitMetadata(object)
	if problems != nil {
		return problems
	}
	fields := object.Object
	problems = unknownFields(pruning.PruneWithOptions(fields, s.structure, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}))
	defaulting.PruneNonNullableNullsWithoutDefaults(fields, s.structure)
	defaulting.Default(fields, s.structure)
	delete(fields, "status")

	errs := append(validation.ValidateCustomResource(nil, fields, s.values), listtype.ValidateListSetsAndMaps(nil, s.structure, fields)...)
	// The rules take the shape for granted, and after a misspelt field they would only mislead.
	if len(errs)+len(problems) == 0 {
		errs, _ = s.rules.Validate(context.Background(), nil, s.structure, fields, nil, celconfig.RuntimeCELCostBudget)
	}
	return append(problems, fieldProblems(errs)...)
}

// admitMetadata keeps of an object's metadata what its author sets, so that an exported run can be run.
func admitMetadata(object *unstructured.Unstructured) Problems {
	written, _, unknown, err := objectmeta.GetObjectMetaWithOptions(object.Object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return Problems{{Field: "metadata", Detail: strings.TrimPrefix(err.Error(), "json: ")}}
	}
	written = cmp.Or(written, &metav1.ObjectMeta{})
	kept := metav1.ObjectMeta{
		Name: written.Name, GenerateName: written.GenerateName, Namespace: written.Namespace,
		Labels: written.Labels, Annotations: written.Annotations, OwnerReferences: written.OwnerReferences,
	}
	if err := objectmeta.SetObjectMeta(object.Object, &kept); err != nil {
		return Problems{{Field: "metadata", Detail: err.Error()}}
	}
	if kept.Name == "" && kept.GenerateName != "" {
		// The API server names an object before it checks it.
		kept.Name = names.SimpleNameGenerator.GenerateName(kept.GenerateName)
		object.SetName(kept.Name)
	}
	errs := apivalidation.ValidateObjectMeta(&kept, kept.Namespace != "", apivalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
	return append(unknownFields(unknown), fieldProblems(errs)...)
}

func unknownFields(paths []string) Problems {
	var problems Problems
	for _, path := range paths {
		problems = append(problems, Problem{Field: path, Detail: "unknown field"})
	}
	return problems
}

var (
	// restated is the field's path, with which the schema's messages begin.
	restated = regexp.MustCompile(`^.* in body `)
	unquoted = regexp.MustCompile(`^must be of type string: "(boolean|integer|number)"$`)
)

func fieldProblems(errs field.ErrorList) Problems {
	var problems Problems
	for _, err := range errs {
		told := *err
		told.Detail = restated.ReplaceAllString(err.Detail, "")
		detail := told.ErrorBody()
		switch _, isText := err.BadValue.(string); {
		case unquoted.MatchString(told.Detail):
			detail = unquoted.ReplaceAllString(told.Detail, "must be text, and YAML reads this as type $1; put it in quotes")
		case err.Type == field.ErrorTypeTypeInvalid, err.Type == field.ErrorTypeInvalid && !isText:
			detail = told.Detail // the value would be a type's name, or a whole object
		}
		if text, isText := err.BadValue.(string); isText && graph.SetHint(err.Field, text) != "" {
			detail = graph.SetHint(err.Field, text)
		}
		problems = append(problems, Problem{Field: strings.TrimPrefix(err.Field, "<nil>"), Detail: detail})
	}
	return problems
}
