package objects

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"cloud.google.com/go/storage"
	"github.com/googleapis/gax-go/v2"
	"golang.org/x/oauth2"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/iterator"
	"google.golang.org/api/option"
)

const (
	attempts       = 10
	attemptTimeout = time.Minute
	// writeID names the metadata by which a writer knows its own write.
	writeID = "adk-write"
)

// bucket is a Store whose revisions are Cloud Storage's generations.
type bucket struct {
	name, prefix string
	pageSize     int

	mu     sync.Mutex
	client *storage.Client // made by the first request, since that may look for credentials
}

var bucketName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

func openBucket(location string) (Store, error) {
	name, prefix, _ := strings.Cut(location, "/")
	if !bucketName.MatchString(name) {
		return nil, fmt.Errorf("%q is not the name of a bucket", name)
	}
	if prefix = strings.Trim(prefix, "/"); prefix != "" {
		if !fs.ValidPath(prefix) || prefix == "." {
			return nil, fmt.Errorf("the prefix %q has a part that is empty or only dots", prefix)
		}
		prefix += "/"
	}
	return &bucket{name: name, prefix: prefix, pageSize: 1000}, nil
}

func (b *bucket) connect() (*storage.BucketHandle, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.client == nil {
		ctx := context.Background() // credentials keep it, to refresh their tokens
		options := []option.ClientOption{storage.WithJSONReads(), storage.WithDisabledClientMetrics()}
		if token := strings.TrimSpace(os.Getenv("GOOGLE_ACCESS_TOKEN")); token != "" {
			// The source stops the search for credentials, and the client sends the token to an emulator too.
			source := oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token})
			options = append(options, option.WithTokenSource(source), option.WithHTTPClient(oauth2.NewClient(ctx, source)))
		}
		client, err := storage.NewClient(ctx, options...)
		if err != nil {
			return nil, fmt.Errorf("%w (set GOOGLE_ACCESS_TOKEN, or run gcloud auth application-default login)", err)
		}
		client.SetRetry(storage.WithPolicy(storage.RetryNever)) // see request
		b.client = client
	}
	return b.client.Bucket(b.name), nil
}

// request repeats a whole call while it fails for a passing reason. The client's
// own retries would not cover an upload that is sent in one piece.
func (b *bucket) request(ctx context.Context, call func(context.Context, *storage.BucketHandle) error) error {
	handle, err := b.connect()
	if err != nil {
		return err
	}
	backoff := gax.Backoff{Initial: 50 * time.Millisecond, Max: 4 * time.Second, Multiplier: 2}
	for attempt := 1; ; attempt++ {
		limited, cancel := context.WithTimeout(ctx, attemptTimeout)
		err := call(limited, handle)
		late := limited.Err() != nil
		cancel()
		switch {
		case errors.Is(err, storage.ErrObjectNotExist):
			return fs.ErrNotExist
		case late || !storage.ShouldRetry(err):
			return err
		case attempt == attempts:
			return fmt.Errorf("gave up after %d attempts: %w", attempts, err)
		}
		if err := gax.Sleep(ctx, backoff.Pause()); err != nil {
			return err
		}
	}
}

func revisionOf(generation int64) Revision { return Revision(strconv.FormatInt(generation, 10)) }

func (b *bucket) Get(ctx context.Context, key string) (data []byte, revision Revision, err error) {
	if err := checkKey(key); err != nil {
		return nil, Absent, err
	}
	err = b.request(ctx, func(ctx context.Context, handle *storage.BucketHandle) error {
		reader, err := handle.Object(b.prefix + key).NewReader(ctx)
		if err != nil {
			return err
		}
		defer reader.Close()
		revision = revisionOf(reader.Attrs.Generation)
		data, err = readAll(reader)
		return err
	})
	return data, revision, err
}

func (b *bucket) Stat(ctx context.Context, key string) (Info, error) {
	if err := checkKey(key); err != nil {
		return Info{}, err
	}
	attrs, err := b.attributes(ctx, key)
	if err != nil {
		return Info{}, err
	}
	return infoOf(attrs), nil
}

func infoOf(attrs *storage.ObjectAttrs) Info {
	return Info{revisionOf(attrs.Generation), attrs.Created}
}

func (b *bucket) attributes(ctx context.Context, key string) (attrs *storage.ObjectAttrs, err error) {
	err = b.request(ctx, func(ctx context.Context, handle *storage.BucketHandle) error {
		attrs, err = handle.Object(b.prefix + key).Attrs(ctx)
		return err
	})
	return attrs, err
}

func (b *bucket) Put(ctx context.Context, key string, data []byte, old Revision) (Info, error) {
	generation, err := strconv.ParseInt(string(cmp.Or(old, "0")), 10, 64)
	if err := errors.Join(err, checkWrite(key, data)); err != nil {
		return Info{}, err
	}
	condition := storage.Conditions{GenerationMatch: generation, DoesNotExist: old == Absent}
	id, sent := rand.Text(), 0
	var attrs *storage.ObjectAttrs
	err = b.request(ctx, func(ctx context.Context, handle *storage.BucketHandle) (err error) {
		sent++
		attrs, err = upload(ctx, handle.Object(b.prefix+key).If(condition), data, id)
		return err
	})
	if refusal, ok := errors.AsType[*googleapi.Error](err); ok && refusal.Code == http.StatusPreconditionFailed {
		if sent == 1 {
			return Info{}, ErrChanged
		}
		// The writer who came first may be an earlier attempt, whose reply was lost.
		attrs, err = b.attributes(ctx, key)
		if errors.Is(err, fs.ErrNotExist) || err == nil && attrs.Metadata[writeID] != id {
			return Info{}, ErrChanged
		}
	}
	if err != nil {
		return Info{}, err
	}
	return infoOf(attrs), nil
}

func upload(ctx context.Context, object *storage.ObjectHandle, data []byte, id string) (*storage.ObjectAttrs, error) {
	writer := object.NewWriter(ctx)
	writer.ChunkSize = 0 // one request, and no 16 MiB buffer
	writer.ContentType = "application/json"
	writer.CacheControl = "no-store" // or a public bucket would serve a label for an hour after it moved
	writer.Metadata = map[string]string{writeID: id}
	writer.CRC32C, writer.SendCRC32C = crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)), true
	_, err := writer.Write(data)
	if err := cmp.Or(writer.Close(), err); err != nil {
		return nil, err
	}
	return writer.Attrs(), nil
}

func (b *bucket) List(ctx context.Context, prefix string) ([]string, error) {
	query := &storage.Query{Prefix: b.prefix + prefix, Delimiter: "/"}
	if err := errors.Join(checkPrefix(prefix), query.SetAttrSelection([]string{"Name"})); err != nil {
		return nil, err
	}
	var keys []string
	for token, more := "", true; more; more = token != "" {
		var page []*storage.ObjectAttrs
		err := b.request(ctx, func(ctx context.Context, handle *storage.BucketHandle) error {
			page = nil
			next, err := iterator.NewPager(handle.Objects(ctx, query), b.pageSize, token).NextPage(&page)
			if err == nil {
				token = next
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, attrs := range page {
			// The web console makes a folder by writing an object whose name ends with a slash.
			key := strings.TrimPrefix(cmp.Or(attrs.Name, attrs.Prefix), b.prefix)
			if !strings.HasSuffix(attrs.Name, "/") && checkPrefix(key) == nil {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}

func (b *bucket) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	client := b.client
	if b.client = nil; client == nil {
		return nil
	}
	return client.Close()
}
