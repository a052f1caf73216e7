package protocol

// RouteStandby takes a Standby and answers with a Taker. The runner of a pool's pod calls it until the answer names
// a run, and never again after its first Sync.
const RouteStandby = "POST /v1/standby"

// TakenFile is the file in each of StandbyConfig.Secrets that holds the name of the pod's run. No key of a Secret
// can have this name.
const TakenFile = "@run"

// StandbyConfig is what a pool's pod tells its runner.
type StandbyConfig struct {
	// Secrets holds a folder for each Secret that the step is given, with the same keys and TakenFile. The kubelet
	// keeps each up to date as a whole.
	Secrets []string `json:"secrets,omitempty"`
}

// WatchesSecrets reports whether there are any. c may be nil.
func (c *StandbyConfig) WatchesSecrets() bool { return c != nil && len(c.Secrets) > 0 }

// Standby offers a pod that no run has used.
type Standby struct {
	// Outdated says instead that the pod's Secrets may have changed since it started. It is answered at once.
	Outdated bool `json:"outdated,omitempty"`
}

func (*Standby) validate() error { return nil }

// Taker is the run that has taken a pod. It is zero until one has.
type Taker struct {
	Name string `json:"name,omitempty"`
	UID  string `json:"uid,omitempty"`
}
