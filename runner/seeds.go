package runner

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
)

func seedOrDrawn(seed *int64) int64 {
	if seed != nil {
		return *seed
	}
	// The top-level generator is ChaCha8 with a key from the system.
	return rand.Int64()
}

// matchSeed returns the seed of the matches whose rotation starts at the given number.
func matchSeed(master, first int64) uint64 { return derive(master, first, -1) }

// formatSeed returns the seed of a format's lots, which give nothing away of any match's.
func formatSeed(master int64) uint64 { return derive(master, 0, -1) }

func botSeed(master, match int64, seat int) uint64 { return derive(master, match, int64(seat)) }

// derive is a keyed hash: its input has a fixed length, so SHA-256 needs no HMAC around
// it. Seeds have 53 bits, which every JSON reader holds exactly. A resumed run must get
// the same seeds, so this cannot change.
func derive(master, match, seat int64) uint64 {
	var input [24]byte
	for i, part := range [...]int64{master, match, seat} {
		binary.LittleEndian.PutUint64(input[8*i:], uint64(part))
	}
	digest := sha256.Sum256(input[:])
	return binary.LittleEndian.Uint64(digest[:]) >> 11
}

// token returns a connecting bot's secret. It is the same in every run of a tournament
// in one database, so the bot's URL survives a resume.
func token(secret []byte, tournament, bot string) string {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(tournament + "/" + bot))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
