package cacheindex_test

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/cacheindex"
)

var key = content.Sum(nil)

// user is a runner with a lease.
type user struct {
	*cacheindex.Lease
	r   *rig
	run types.NamespacedName
}

func (r *rig) user(run, name string, access cache.Access) user {
	holder := cacheindex.Holder{Run: types.NamespacedName{Namespace: ns, Name: run}, Attempt: 1, Name: name}
	lease, err := r.Lease(r.ctx, holder, access)
	r.Expect(err).NotTo(HaveOccurred())
	return user{lease, r, holder.Run}
}

func (u user) Put(ctx context.Context, data []byte) (content.Ref, error) {
	ref := content.RefOf(data)
	return ref, u.Lease.Put(ctx, ref, bytes.NewReader(data))
}

func (u user) find() (files content.Ref) {
	for _, entry := range u.Find(u.r.ctx, key, nil).Entries {
		files = entry.Files
	}
	return files
}

// add saves a tree with more files, and leaves.
func (u user) add(base content.Ref, files map[string]string) (content.Ref, content.Digest) {
	defer u.leave()
	tree, err := treetest.Extend(u.r.ctx, u, base, files)
	u.r.Expect(err).NotTo(HaveOccurred())
	id, err := u.Save(u.r.ctx, key, tree)
	u.r.Expect(err).NotTo(HaveOccurred())
	return tree, id
}

func (u user) leave() { u.r.Release(u.run, func(protocol.AttemptID) bool { return false }) }

func TestALeaseReachesNothingOfAnotherScope(t *testing.T) {
	r := newRig(t, t.TempDir())
	private, id := r.user("private", "c", cache.Access{Scope: "private"}).add(content.Ref{}, map[string]string{"big": noise(200_000)})
	pull := r.user("pull", "c", cache.Access{Scope: "pull"})
	r.Expect(pull.Find(r.ctx, key, []content.Digest{id}).Entries).To(BeEmpty())
	r.Expect(pull.Lease.Put(r.ctx, private, bytes.NewReader(nil))).To(MatchError(content.ErrCorrupt))
	r.Expect(content.Read(r.ctx, pull, private)).Error().To(MatchError(content.ErrMissing))
	r.Expect(pull.Save(r.ctx, key, private)).Error().To(MatchError(content.ErrMissing))

	// The tree's own blob names a pack that the lease has not stored.
	root, err := content.Read(r.ctx, r.Store.Cache(ns), private)
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(pull.Put(r.ctx, root)).To(Equal(private))
	r.Expect(pull.Save(r.ctx, key, private)).Error().To(MatchError(content.ErrMissing))

	r.Expect(r.Suspect(r.ctx, ns, private.Digest)).To(Succeed())
	r.Expect(r.user("again", "c", cache.Access{Scope: "private"}).find()).To(Equal(private))
}

func TestALeaseStoresNoMoreThanAnEntryCouldHold(t *testing.T) {
	r := newRig(t, "mem://")
	r.SizeLimit = 300_000
	large, blob := r.user("large", "c", trusted), []byte(noise(200_000))
	for range 3 {
		r.Expect(large.Put(r.ctx, blob)).Error().NotTo(HaveOccurred())
	}
	_, err := large.Put(r.ctx, []byte(noise(200_000)))
	r.Expect(err).To(MatchError(cacheindex.ErrTooLarge))

	many := r.user("many", "c", trusted)
	for i := range 1100 {
		_, err = many.Put(r.ctx, fmt.Append(nil, i))
	}
	r.Expect(err).To(MatchError(cacheindex.ErrTooLarge))
}

func TestEvictionSparesWhatIsInUse(t *testing.T) {
	onEachStore(t, func(r *rig) {
		r.SizeLimit = 300_000
		text := noise(200_000)
		r.user("first", "a", trusted).add(content.Ref{}, map[string]string{"big": text})
		reader := r.user("reader", "a", trusted)
		base := reader.find()
		r.user("other", "b", trusted).add(content.Ref{}, map[string]string{"big": noise(200_000)})
		r.Expect(r.user("late", "a", trusted).find()).To(BeZero())

		reader.add(base, map[string]string{"small": "text"})
		r.Expect(r.Sweep(r.ctx)).To(Succeed())
		r.restart()
		last := r.user("last", "a", trusted)
		files, err := treetest.Files(r.ctx, last, last.find())
		r.Expect(err == nil && files["big"] == text && files["small"] == "text").To(BeTrue(), "the entry is not whole: %v", err)
		r.Expect(r.storedBytes()).To(BeNumerically("~", 200_000, 2000))
	})
}

func TestConcurrentSavesUnderEvictionLeaveWholeEntries(t *testing.T) {
	onEachStore(t, func(r *rig) {
		r.SizeLimit = 1_500_000
		var runs sync.WaitGroup
		for i := range 8 {
			runs.Go(func() {
				for j := range 6 {
					u := r.user(fmt.Sprint("run-", i), fmt.Sprint("cache-", (i+j)%4), trusted)
					base, text := u.find(), noise(140_000)
					files, err := treetest.Files(r.ctx, u, base)
					r.Expect(err).NotTo(HaveOccurred())
					r.Expect(files["sum"] == "" || files["sum"] == string(content.Sum([]byte(files["data"])))).To(BeTrue(), "two saves are mixed")
					u.add(base, map[string]string{"data": text, "sum": string(content.Sum([]byte(text)))})
				}
			})
		}
		runs.Wait()
		r.Expect(r.Usage().Evictions).NotTo(BeZero())
		before := r.keys()
		r.restart()
		r.Expect(r.Sweep(r.ctx)).To(Succeed())
		r.Expect(r.keys()).To(And(Equal(before), Not(BeEmpty())))
		r.Expect(r.storedBytes()).To(BeNumerically("<=", r.SizeLimit))
	})
}

func TestAReplacedEntryServesItsOwnRunForAWhile(t *testing.T) {
	r := newRig(t, t.TempDir())
	own, id := r.user("slow", "c", trusted).add(content.Ref{}, map[string]string{"file": "own"})
	newer, _ := r.user("fast", "c", trusted).add(content.Ref{}, map[string]string{"file": "newer"})
	r.Expect(r.Sweep(r.ctx)).To(Succeed())
	r.Expect(r.keys()).To(HaveLen(1))
	next := r.user("slow", "c", trusted)
	r.Expect(next.Find(r.ctx, key, []content.Digest{id}).Entries).To(ConsistOf(HaveField("Files", own)))
	r.Expect(next.Save(r.ctx, key, own)).To(Equal(id))
	next.leave()
	r.wait(2 * time.Hour)
	r.Expect(r.Sweep(r.ctx)).To(Succeed())
	r.Expect(r.storedBytes()).To(Equal(newer.Size))
}

func TestAnEntryOfManySavesAsksToBeRepacked(t *testing.T) {
	r, saves := newRig(t, "mem://"), 0
	for ; saves < 1000; saves++ {
		u := r.user("run", "c", trusted)
		if found := u.Find(r.ctx, key, nil).Entries; len(found) > 0 && found[0].Repack {
			break
		}
		u.add(u.find(), map[string]string{fmt.Sprint(saves): fmt.Sprint(saves)})
	}
	r.Expect(saves).To(BeNumerically("~", 260, 5))
	r.user("run", "c", trusted).add(content.Ref{}, map[string]string{"all": "anew"})
	r.Expect(r.user("run", "c", trusted).Find(r.ctx, key, nil).Entries).To(ConsistOf(HaveField("Repack", false)))
}

func TestANamespaceOfTheSameNameStartsEmpty(t *testing.T) {
	r, uid := newRig(t, t.TempDir()), types.UID("first")
	r.Identify = func(context.Context, string) (types.UID, error) { return uid, nil }
	r.save(r.result("a", "text"))
	r.restart()
	r.Expect(r.keys()).To(HaveLen(1))
	uid = "second"
	r.wait(5 * time.Second)
	r.Expect(r.keys()).To(BeEmpty())
	r.save(r.result("b", "more"))
	uid = ""
	r.restart()
	r.Expect(r.Sweep(r.ctx)).To(Succeed())
	r.Expect(r.Store.CacheNamespaces(r.ctx)).To(BeEmpty())
}
