package ui

// cancel cancels a run in the user's name. The page has asked for a confirmation.
func (s *Server) cancel(r request) (actionResult, error) {
	run, err := s.runs.Existing(r.Context(), r.key)
	if err == nil {
		_, err = s.runs.Cancel(r.Context(), run, "")
	}
	return actionResult{}, err
}
