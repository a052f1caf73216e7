package phrase

import "fmt"

// Bytes writes a size for people, as in "812 B" or "1.5 MiB".
func Bytes(size int64) string {
	if size < 1<<10 {
		return fmt.Sprintf("%d B", size)
	}
	amount, units := float64(size)/(1<<10), "KMGTPE"
	for ; amount >= 1<<10; units = units[1:] {
		amount /= 1 << 10
	}
	return fmt.Sprintf("%.1f %ciB", amount, units[0])
}
