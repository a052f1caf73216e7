package ui

import (
	"fmt"

	"github.com/d2lang/dagro"

	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// Beyond these a drawing helps nobody, and takes long to lay out.
const (
	maxNodes = 120
	maxEdges = 500
)

const nodeHeight = 52

// layout places the nodes of a graph, in their order, and routes its edges.
type layout struct {
	Width  float64   `json:"width"`
	Height float64   `json:"height"`
	Boxes  []box     `json:"boxes"`
	Edges  [][]point `json:"edges"`
}

type box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

type point [2]float64

// layOut returns nil for a graph that cannot be drawn.
func (s *site) layOut(nodes []view.Node) *layout {
	in, places := dagro.DefaultLayoutInput(), map[string]int{}
	in.RankDir, in.RankSep, in.NodeSep = "LR", 34, 14
	for i, node := range nodes {
		places[node.Name] = i
		in.Nodes = append(in.Nodes, dagro.LayoutNode{ID: node.Name, Parent: -1, Width: float64(max(minWidth(node), 50+9*len(node.Label))), Height: nodeHeight})
		for _, need := range node.Needs {
			in.Edges = append(in.Edges, dagro.NewLayoutEdge(places[need], i))
		}
	}
	if len(in.Nodes) > maxNodes || len(in.Edges) > maxEdges {
		return nil
	}
	key := fmt.Sprint(in)
	if known, ok := s.layouts.Get(key); ok {
		return known.(*layout)
	}
	var out dagro.LayoutOutput
	if dagro.LayoutTyped(&in, &out) != nil {
		return nil
	}
	placed := &layout{Width: out.Width, Height: out.Height, Edges: make([][]point, len(out.Edges))}
	for i, node := range out.Nodes {
		width := in.Nodes[i].Width
		placed.Boxes = append(placed.Boxes, box{node.X - width/2, node.Y - nodeHeight/2, width, nodeHeight})
	}
	for i, edge := range out.Edges {
		// Edges leave and arrive at the middle of a side.
		from, to := placed.Boxes[in.Edges[i].V], placed.Boxes[in.Edges[i].W]
		placed.Edges[i] = []point{{from.X + from.Width, from.Y + nodeHeight/2}}
		if len(edge.Points) > 3 {
			for _, bend := range edge.Points[1 : len(edge.Points)-1] {
				placed.Edges[i] = append(placed.Edges[i], point{bend.X, bend.Y})
			}
		}
		placed.Edges[i] = append(placed.Edges[i], point{to.X, to.Y + nodeHeight/2})
	}
	s.layouts.Add(key, placed)
	return placed
}

// minWidth leaves room for the line below a node's name.
func minWidth(node view.Node) int {
	if node.HasItems {
		return 176
	}
	return 152
}
