package manifest

import (
	"cmp"
	"errors"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// Cluster is what the runs in a file would find in the cluster.
type Cluster struct {
	// Namespace is that of objects that name none.
	Namespace string
	// Template returns a stored template, or nil if there is none. With ErrHidden, what uses it is not compiled.
	Template func(namespace, name string) (*v1alpha1.TemplateSpec, error)
	// Run, if set, is what expressions read as run, in place of the metadata in the file.
	Run *graph.RunInfo
}

// ErrHidden reports a template that the user may not read. The manager may, so it is left to judge.
var ErrHidden = errors.New("you may not read it")

// errFaulty reports a template whose own problems are reported already.
var errFaulty = errors.New("it has problems")

// checker checks files that may use each other's templates.
type checker struct {
	files   []*File
	cluster Cluster
	// failure is the first error from the cluster.
	failure error
}

// Check puts the objects of files through the checks of the API server and the manager, and leaves what
// it finds in each file's Problems. A template in the files takes the place of the cluster's. The error
// is one from the cluster.
func Check(files []*File, overrides Overrides, cluster Cluster) error {
	c := &checker{files: files, cluster: cluster}
	for _, file := range files {
		for _, template := range file.Templates {
			template.admit()
		}
	}
	for _, file := range files {
		for _, template := range file.Templates {
			c.checkTemplate(template)
		}
		for _, run := range file.Runs {
			c.checkRun(run, overrides)
		}
		for _, trigger := range file.Triggers {
			c.checkTrigger(trigger)
		}
	}
	for _, file := range files {
		for _, pool := range file.Pools {
			c.checkPool(pool)
		}
		file.Problems = file.Problems.sorted()
	}
	return c.failure
}

func (c *checker) checkTemplate(template *Template) {
	if template.Spec == nil {
		return
	}
	if c.find(&template.source, template.Name()) != template {
		template.report(Problem{Field: "metadata.name", Detail: "another template in this file has this name"})
		return
	}
	c.compile(&template.source, func(environment graph.Environment) (*graph.Graph, graph.Problems) {
		return graph.AdmitTemplate(template.Name(), environment)
	})
}

func (c *checker) checkRun(run *Manifest, overrides Overrides) {
	if !run.admit(overrides, func(name string) (*v1alpha1.TemplateSpec, error) { return c.template(&run.source, name) }) {
		return
	}
	c.compile(&run.source, func(environment graph.Environment) (*graph.Graph, graph.Problems) {
		environment.Run = *cmp.Or(c.cluster.Run, &graph.RunInfo{Name: run.Run.Name, Namespace: c.namespaceOf(&run.source), Labels: run.Run.Labels})
		return graph.Admit(&run.Run.Spec, nil, environment)
	})
}

// compile compiles an object, and reports each problem at the object that holds its field.
func (c *checker) compile(object *source, admit func(graph.Environment) (*graph.Graph, graph.Problems)) {
	readable := true
	compiled, problems := admit(graph.Environment{Template: func(name string) (*v1alpha1.TemplateSpec, error) {
		spec, err := c.template(object, name)
		readable = readable && err == nil
		return spec, err
	}})
	if !readable {
		return
	}
	for _, found := range problems {
		holder, problem := c.locate(object, found)
		holder.report(problem)
	}
	if object.Graph = compiled; compiled != nil {
		for _, found := range compiled.Warnings {
			if holder, warning := c.locate(object, found); holder == object {
				object.Warnings = append(object.Warnings, object.place(warning))
			}
		}
	}
}

// locate returns the object that holds a problem's field. For a template of the cluster, that is its user.
func (c *checker) locate(user *source, found graph.Problem) (*source, Problem) {
	problem := Problem{Field: found.Field, Detail: found.Detail}
	if found.Missing != "" && c.cluster.Template == nil {
		problem.Detail = "these files hold no template " + found.Missing + "; add its file with -f"
	}
	if found.Template == "" {
		return user, problem
	}
	if template := c.find(user, found.Template); template != nil {
		return &template.source, problem
	}
	return user, Problem{Detail: found.String()}
}

func (c *checker) template(user *source, name string) (*v1alpha1.TemplateSpec, error) {
	switch template := c.find(user, name); {
	case template != nil && template.Spec == nil:
		return nil, errFaulty
	case template != nil:
		return template.Spec, nil
	case c.cluster.Template == nil:
		return nil, nil
	}
	spec, err := c.cluster.Template(c.namespaceOf(user), name)
	if !errors.Is(err, ErrHidden) {
		c.failure = cmp.Or(c.failure, err)
	}
	return spec, err
}

// find returns the template of the files that an object means by a name, or nil. Its own file comes first.
func (c *checker) find(user *source, name string) *Template {
	for _, file := range slices.Concat([]*File{user.file}, c.files) {
		for _, template := range file.Templates {
			own, its := c.namespaceOf(user), c.namespaceOf(&template.source)
			if template.Name() == name && (template.IsClusterWide() || own == its || own == "" || its == "") {
				return template
			}
		}
	}
	return nil
}

func (c *checker) namespaceOf(object *source) string {
	return cmp.Or(object.Object.GetNamespace(), c.cluster.Namespace)
}
