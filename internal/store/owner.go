package store

// owner is the record of which cluster owns a store.
type owner struct {
	// TakeOvers holds the label of each take-over, oldest first.
	TakeOvers []string `json:"takeOvers,omitempty"`
}

// TakeOvers says how often the store has been taken over. It does no I/O.
func (s *Store) TakeOvers() int {
	if owner := s.owner.Load(); owner != nil {
		return len(owner.TakeOvers)
	}
	return 0
}
