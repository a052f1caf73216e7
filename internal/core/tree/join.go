package tree

import "github.com/reprise-dev/reprise/internal/core/content"

// Join describes branches that meet. A side's version of a path gives way to that of a side which
// has seen every write to the path that it has seen, and more. Versions that remain and differ conflict.
type Join struct {
	// Sides holds the trees to merge.
	Sides []Side
	// Writes holds the changes that some sides have seen and others have not.
	Writes []Write
	// Prefer holds names of sides or writes whose version wins a conflict, strongest first.
	Prefer []string
}

// Side is the tree that one branch ends with.
type Side struct {
	Name string
	Tree content.Ref
	// Saw holds the indexes in Join.Writes of the branch's own writes and its ancestors'.
	Saw []int
}

// Write is what one step did to the files: the difference between two trees.
type Write struct {
	Name     string
	From, To content.Ref
}

// Conflict is a path that two unrelated steps left differently.
type Conflict struct {
	Path string
	// Writers holds the names of the two writes.
	Writers [2]string
}

// Merged is the outcome of a Join: a tree, or else conflicts.
type Merged struct {
	Tree content.Ref
	// Conflicts holds the first few by path, and ConflictCount says how many there are.
	Conflicts     []Conflict
	ConflictCount int
}
