package runner

import (
	"errors"
	"maps"
	"strings"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// addRecords adds all of records or none. A later value replaces an earlier one of its key.
func (a *attempt) addRecords(records map[string]string) error {
	secrets := a.secrets.Current()
	return a.progress.declare(func(d *protocol.Progress) error {
		all := map[string]string{}
		maps.Copy(all, d.Records)
		for key, value := range records {
			if secrets.Contains([]byte(key)) {
				return errors.New("a key holds the value of a Secret")
			}
			all[key] = strings.ToValidUTF8(secrets.Hide(value), "\ufffd")
		}
		if err := protocol.CheckRecords(all); err != nil {
			return err
		}
		d.Records = all
		return nil
	})
}
