package record_test

import (
	"crypto/rand"
	"reflect"
	"slices"
	"testing"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// fillRefs gives each content.Ref that a value can hold a digest of its own.
func fillRefs(v reflect.Value) {
	switch {
	case !v.CanSet():
	case v.Type() == reflect.TypeFor[content.Ref]():
		v.Set(reflect.ValueOf(content.RefOf([]byte(rand.Text()))))
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillRefs(v.Elem())
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fillRefs(v.Index(0))
	case v.Kind() == reflect.Map:
		value := reflect.New(v.Type().Elem()).Elem()
		fillRefs(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.Zero(v.Type().Key()), value)
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fillRefs(field)
		}
	}
}

// A fork that named what it lacks would count as damaged, and its stray uploads would never be released.
func TestAForkIsGivenAllThatAnInheritedAttemptNames(t *testing.T) {
	attempt := &record.Attempt{}
	fillRefs(reflect.ValueOf(&attempt.Started).Elem())
	fillRefs(reflect.ValueOf(&attempt.End).Elem())
	forked := &record.Forked{Inherited: []*record.InheritedTask{{Attempt: attempt.ForChild("parent", "")}}}

	copied, named := record.Subjects(forked.Artifacts()), record.Commit{Events: []record.Event{forked.Event()}}.Named()
	if len(named) == 0 {
		t.Fatal("the attempt names nothing")
	}
	for i, subject := range named {
		if !slices.Contains(copied, subject) {
			t.Errorf("subject %d of %d is not copied", i+1, len(named))
		}
	}
}
