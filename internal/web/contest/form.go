package contest

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/refusal"
)

const (
	// maxForm bounds a request that holds no file.
	maxForm = 16 << 10
	// sendTime is how long an upload may take to arrive.
	sendTime = 2 * time.Minute
	// formOverhead allows for a form's own headers, of which a folder has some for each file.
	formOverhead = 1 << 20
	// uploadsAtOnce is how many uploads of the largest size there is memory for.
	uploadsAtOnce = 8
	// spareFiles is how many times the limit a folder's files may number before it is refused
	// at once. A browser also sends those that are left out, such as version control's.
	spareFiles = 10
)

// readForm reads a form that holds no file.
func (v *visit) readForm() error {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxForm)
	// The second would hide the first's error.
	err := cmp.Or(v.r.ParseForm(), v.r.ParseMultipartForm(maxForm))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return refusal.New(http.StatusRequestEntityTooLarge, "Send only its fields.", "The form is larger than %d KiB", maxForm>>10)
	} else if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return refusal.New(http.StatusBadRequest, "Send it whole and at once, with its fields percent-encoded.", "The form cannot be read")
	}
	return nil
}

func (v *visit) field(name string) string { return v.r.PostForm.Get(name) }

// confirmSender asks again who is sending, since rights may end while an upload arrives.
func (v *visit) confirmSender() error {
	sender, err := secretOf(v.r).account(v.r.Context(), v.contest)
	if err == nil && sender != v.account {
		return refusal.New(http.StatusForbidden, "Sign in again, or ask the organiser for a new link.", "Your token, session or rights changed while this was being sent")
	}
	return err
}

// sentFile is a file of a form, with its path if it is part of a folder.
type sentFile struct {
	name string
	data []byte
}

// readParts reads a form with files, unless it has been read, and puts its other fields in PostForm.
// It reads into memory, so that a refused form leaves nothing on disk.
func (v *visit) readParts() error {
	if v.files != nil {
		return nil
	}
	limit, tooLarge := v.uploadLimit(), v.contest.TooLarge()
	if v.route.flags&takesRoster != 0 {
		limit, tooLarge = contest.MaxRosterBytes, contest.RosterTooLarge()
	}
	if v.r.ContentLength > limit+formOverhead {
		return tooLarge
	}
	_ = http.NewResponseController(v.w).SetReadDeadline(time.Now().Add(sendTime))
	v.r.Body = &heldBody{http.MaxBytesReader(v.w, v.r.Body, limit+formOverhead), v, uploadsAtOnce * (max(limit, v.uploadLimit()) + formOverhead)}
	form, err := v.r.MultipartReader()
	files := []sentFile{}
	v.r.PostForm = url.Values{}
	for err == nil {
		var part *multipart.Part
		part, err = form.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped one means that the form was cut short
			v.files = files
			return v.confirmSender()
		} else if err != nil {
			break
		}
		var data []byte
		data, err = io.ReadAll(part)
		// FileName would drop the folders.
		if _, params, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")); params["filename"] != "" {
			files = append(files, sentFile{params["filename"], data})
		} else {
			v.r.PostForm.Set(part.FormName(), strings.TrimSpace(string(data)))
		}
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return tooLarge
	} else if errors.Is(err, errCrowded) {
		return errCrowded
	}
	return refusal.New(http.StatusBadRequest, fmt.Sprintf("Send it as multipart/form-data, within %v.", sendTime), "The form did not arrive whole")
}

var errCrowded = refusal.New(http.StatusTooManyRequests, "Try again in a minute.", "Too many uploads are arriving at once")

// heldBody counts what a visit reads against what the whole site may hold. Bytes are
// counted, and not uploads, so that slow senders keep nobody out.
type heldBody struct {
	io.ReadCloser
	visit *visit
	most  int64
}

func (b *heldBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.visit.held += int64(n)
	all := b.visit.allHeld.Add(int64(n))
	if all > b.most {
		return 0, errCrowded
	}
	return n, err
}

func (v *visit) uploadLimit() int64 { return int64(v.contest.Rules.Uploads.Limits.UploadMiB) << 20 }

func (v *visit) readEntry() (entry contest.Entry, err error) {
	if err := v.readParts(); err != nil {
		return entry, err
	}
	files := v.files
	entry.Language, entry.Entry, entry.URL, entry.Connect = v.field("language"), v.field("entry"), v.field("url"), v.field("connect") != ""
	if most := v.contest.Rules.Uploads.Limits.Files; len(files) > most*spareFiles {
		err = refusal.New(http.StatusRequestEntityTooLarge, "Leave out what the bot does not need.", "The folder has %d files, and a bot may have %d", len(files), most)
	} else if len(files) == 1 {
		entry.Name, entry.Data = files[0].name, files[0].data
	} else if len(files) > 1 {
		entry.Name = "folder.zip"
		entry.Data, err = zipped(files)
	}
	return entry, err
}

// zipped checks no names: the archive is no more trusted than one that was sent as such.
func zipped(files []sentFile) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, file := range files {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: file.name, Method: zip.Deflate, Modified: time.Now()})
		if err == nil {
			_, err = w.Write(file.data)
		}
		if err != nil {
			return nil, refusal.New(http.StatusBadRequest, "Rename it.", "The folder's file %.80q has a name that cannot be used", file.name)
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}
