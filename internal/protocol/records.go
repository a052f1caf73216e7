package protocol

import (
	"cmp"
	"fmt"
	"regexp"
)

// Limits on what an attempt puts on record with `reprise record`.
const (
	MaxRecords    = 32
	MaxRecordSize = 256
)

var recordKey = regexp.MustCompile(`^[A-Za-z0-9][-A-Za-z0-9_./]{0,62}$`)

// CheckRecords holds the records of one attempt to the limits.
func CheckRecords(records map[string]string) error {
	err := atMost(MaxRecords, len(records), "records")
	for key, value := range records {
		switch {
		case !recordKey.MatchString(key):
			return fmt.Errorf("the key %.80q must be 1 to 63 letters, digits and - _ . /, and start with a letter or a digit", key)
		case value == "":
			return fmt.Errorf("the value of %s is empty", key)
		}
		err = cmp.Or(err, atMost(MaxRecordSize, len(value), "bytes of the value of "+key))
	}
	return err
}
