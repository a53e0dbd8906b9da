package process

import (
	"testing"
	"testing/fstest"
)

func TestTheTightestLimitOnMemoryCounts(t *testing.T) {
	const meminfo = "MemTotal:  1000 kB\nMemFree: 10 kB\nMemAvailable:  750 kB\n"
	for want, files := range map[float64]map[string]string{
		0.75: {"proc/self/cgroup": "0::/a\n", "sys/fs/cgroup/a/memory.max": "max\n"},
		0.5: {
			"proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/b/memory.max": "max\n", "sys/fs/cgroup/a/memory.max": "800\n",
			"sys/fs/cgroup/a/memory.current": "700\n", "sys/fs/cgroup/a/memory.stat": "anon 400\ninactive_file 200\nactive_file 100\n",
		},
		0.25: {
			"proc/self/cgroup": "4:memory:/docker/x\n1:cpu:/\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "400\n",
			"sys/fs/cgroup/memory/memory.usage_in_bytes": "350\n", "sys/fs/cgroup/memory/memory.stat": "inactive_file 1\ntotal_inactive_file 50\n",
		},
		0.125: {
			"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/pids.max": "2048\n", "sys/fs/cgroup/pids.current": "1792\n",
			"sys/fs/cgroup/memory.stat": "inactive_file 4096\n",
		},
		0: {"proc/self/cgroup": "5:pids:/x\n", "sys/fs/cgroup/pids/x/pids.max": "100\n", "sys/fs/cgroup/pids/x/pids.current": "100\n"},
	} {
		root := fstest.MapFS{"proc/meminfo": {Data: []byte(meminfo)}}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got, known := availableIn(root, limitedCgroups(root)); got != want || !known {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	if share, known := availableMemory(); !known || share <= 0 || share > 1 {
		t.Errorf("this machine has %v", share)
	}
}
