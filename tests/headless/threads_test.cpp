#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

#include <tessera/geometry/shapes.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/threads.hpp>

#include "control_groups.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace tessera;

TEST_CASE("the CPU quota is the least of all enclosing version 2 groups, rounded up") {
    test::ScratchFolder root;
    CHECK(!read_cpu_quota(root.path()));
    root.write("proc/self/cgroup", "0::/pods/a:b\n");
    root.write("sys/fs/cgroup/pods/a:b/cpu.max", "max 100000\n");
    root.write("sys/fs/cgroup/pods/other/cpu.max", "100000 100000\n");
    CHECK(!read_cpu_quota(root.path()));
    root.write("sys/fs/cgroup/pods/a:b/cpu.max", "400000 50000\n");
    CHECK(read_cpu_quota(root.path()) == 8);
    root.write("sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
    CHECK(read_cpu_quota(root.path()) == 3);
    root.write("sys/fs/cgroup/cpu.max", "1000 100000\n");
    CHECK(read_cpu_quota(root.path()) == 1);
}

TEST_CASE("a version 1 CPU quota is found where a container sees only its own group") {
    test::ScratchFolder root;
    root.write("proc/self/cgroup", "5:cpuset:/elsewhere\n4:cpu,cpuacct:/docker/abc\n0::/\n");
    root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    CHECK(!read_cpu_quota(root.path()));
    root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
    CHECK(read_cpu_quota(root.path()) == 2);
}

TEST_CASE("a renderer with more threads than cores prints nothing") {
    test::ScratchFolder folder;
    const Scene scene{
        .objects = {{.model = make_model(Mesh(make_box({1, 1, 1})))}}, .width = 32, .height = 32};
    const Image expected = render(scene);

    const int terminal = ::dup(STDERR_FILENO);
    const int log = ::creat((folder / "log").c_str(), 0600);
    ::dup2(log, STDERR_FILENO);
    const Image image = Renderer(default_thread_count() + 300).render(scene);
    ::dup2(terminal, STDERR_FILENO);
    ::close(terminal);
    ::close(log);

    CHECK(std::filesystem::file_size(folder / "log") == 0);
    CHECK(image == expected);
}
