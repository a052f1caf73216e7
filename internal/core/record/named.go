package record

import (
	"reflect"

	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
)

// Named returns all that a commit names in the store. What it does not lead to may be deleted, so this goes by the
// types of the events' fields and not by a list that could fall behind: the Ref of a content.Value is a blob, and any other a tree.
func (c Commit) Named() (subjects []audit.Subject) {
	var visit func(reflect.Value)
	visit = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Pointer, reflect.Interface:
			visit(v.Elem())
		case reflect.Slice, reflect.Array:
			for i := 0; i < v.Len() && v.Type().Elem().Kind() != reflect.Uint8; i++ {
				visit(v.Index(i))
			}
		case reflect.Map:
			for key, value := range v.Seq2() {
				visit(key)
				visit(value)
			}
		case reflect.Struct:
			if subject, names := subjectOf(v); !names {
				for _, field := range v.Fields() {
					visit(field)
				}
			} else if !subject.Ref.IsZero() {
				subjects = append(subjects, subject)
			}
		default:
		}
	}
	visit(reflect.ValueOf(c.Events))
	return subjects
}

func subjectOf(v reflect.Value) (_ audit.Subject, names bool) {
	if !v.CanInterface() {
		return audit.Subject{}, false // an unexported field is not stored
	}
	switch v.Type() {
	case reflect.TypeFor[content.Value]():
		return audit.Subject{Ref: v.Interface().(content.Value).Blob}, true
	case reflect.TypeFor[content.Ref]():
		return audit.Subject{Ref: v.Interface().(content.Ref), Tree: true}, true
	default:
		return audit.Subject{}, false
	}
}

// MayLeaveUploads reports whether an attempt that ended so may have uploaded blobs that no event names.
func (e *Ended) MayLeaveUploads() bool {
	return e.Unsaved || (e.Reason != "" && !e.NotBegun && e.Files == nil)
}
