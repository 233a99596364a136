"""The compile server gives HotSpot's results, whatever fails."""

import os
import signal
from pathlib import Path

import pytest

from harness import build
from harness.cluster import PACED, PACED_ONLY, WORKER, Cluster, without_backend, write_key
from harness.commands import EAGER, eventually, fails, find, holds, lacks, run
from harness.programs import Program

pytestmark = pytest.mark.only_if(build.HAS_SHARK)
natively = pytest.mark.only_if(not build.IS_CROSS)


@pytest.fixture
def idle_cluster(empty_folder, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", os.getcwd())
    return Cluster()


@pytest.fixture
def cluster(idle_cluster):
    idle_cluster.start_server()
    return idle_cluster


def test_without_llvm(cluster):
    if build.IS_CROSS:
        run(build.ROOT / "scripts/build", "thresher", "thresher-llvm")
    cluster.start_worker()
    for name in ("FloatBytecodes", "IntegerBytecodes", "RebuiltValues", "Switches"):
        program = Program(build.TESTS / f"java/{name}.java")
        cluster.expected = program.expected()
        cluster.finish(cluster.start_vm(name, without_backend(), *EAGER, "-cp", str(program.classes()), name))
        holds(cluster.worker.err, f'compiled "{name}')


@natively
def test_llvm_stays_closed(cluster):
    cluster.start_worker()
    vm = cluster.start_paced(*PACED)
    holds(vm.maps, "libthresher-remote")
    lacks(vm.maps, "libLLVM")
    cluster.finish(vm)
    assert cluster.compilations() == 3


@natively
def test_compiled_once(cluster):
    cluster.pretend_worker()
    vms = [cluster.launch_paced(name) for name in "abc"]
    eventually(lambda: len(find(cluster.redis("CLIENT", "LIST"), "flags=b.* cmd=xread ")) == 3)
    assert cluster.queued() == 1
    cluster.start_worker(2)
    for vm in vms:
        cluster.finish(vm)
    cluster.run_paced()
    assert (cluster.compilations(), cluster.queued()) == (3, 0)


def abandon_request(cluster, deliveries):
    """A worker takes the first request, and is never heard of again."""
    cluster.pretend_worker()
    vm = cluster.launch_paced("vm")
    eventually(lambda: cluster.queued() == 1)
    stream = f"{cluster.prefix}requests"
    entry = find(cluster.redis("XREADGROUP", "GROUP", "workers", "dead", "STREAMS", stream, ">"), r"^\d+-\d+$")[0]
    cluster.redis("XCLAIM", stream, "workers", "dead", "0", entry, "RETRYCOUNT", deliveries, "IDLE", "2000", "JUSTID")
    cluster.start_worker()
    return vm


@natively
def test_takeover(cluster):
    cluster.finish(abandon_request(cluster, "1"))
    holds(cluster.worker.err, "took over")
    assert cluster.compilations() == 3


@natively
def test_deadly_request(cluster):
    cluster.finish(abandon_request(cluster, "3"), "3 workers died compiling it")
    assert cluster.compilations() == 2


@natively
def test_worker_process_dies(cluster):
    cluster.start_worker()
    vm = cluster.start_paced(*PACED)
    os.kill(int(run("pgrep", "-P", str(cluster.worker.pid)).out), signal.SIGKILL)
    cluster.finish(vm)
    holds(cluster.worker.err, "starting another")
    assert cluster.compilations() == 3


@natively
def test_forged_request(cluster):
    cluster.pretend_worker()
    vm = cluster.launch_paced("first")
    eventually(lambda: cluster.queued() == 1)
    vm.kill()
    # The true request under another name, then with a byte more under its own, and no request at all.
    cluster.redis("EVAL", """local entry = redis.call('XRANGE', KEYS[1], '-', '+')[1]
        redis.call('XDEL', KEYS[1], entry[1])
        redis.call('XADD', KEYS[1], '*', 'other', entry[2][2])
        redis.call('XADD', KEYS[1], '*', entry[2][1], entry[2][2]..'x')
        redis.call('XADD', KEYS[1], '*', '', '')""", "1", f"{cluster.prefix}requests")
    cluster.start_worker()
    eventually(lambda: cluster.queued() == 0)
    assert (cluster.worker.err.count("fails authentication"), cluster.compilations()) == (3, 0)
    cluster.run_paced()


@natively
def test_forged_result(cluster):
    cluster.start_worker()
    cluster.run_paced()
    # Each name gets the true code of another method.
    cluster.redis("EVAL", """local keys, code = redis.call('KEYS', ARGV[1]..'result:*'), {}
        for i, key in ipairs(keys) do code[i] = redis.call('XRANGE', key, '-', '+')[1][2][2] end
        for i, key in ipairs(keys) do redis.call('XADD', key, 'MAXLEN', 1, '*', 'code', code[i % #keys + 1]) end""",
                  "0", cluster.prefix)
    cluster.compiles_here("a result fails authentication")


@pytest.fixture
def sharing(cluster):
    """A VM that finds no worker compiles for itself, and shares that."""
    vm = cluster.start_paced(*PACED, "-XX:SharkCache=maker")
    vm.send_line()
    vm.send_line()
    eventually(lambda: len(cluster.keys("*:cache:*")) == 3)
    cluster.finish(vm, "no worker")
    return cluster


def assert_all_cached(cluster, *options):
    assert len(find(cluster.run_paced(without_backend(), "-XX:+PrintCompilation", *options), "Paced::.* cached$")) == 3


@natively
def test_shared_cache(sharing):
    assert_all_cached(sharing, "-XX:SharkCache=user")
    assert_all_cached(sharing, "-XX:SharkCache=other", "-cp", ".:elsewhere")
    sharing.server.kill()
    assert_all_cached(sharing, "-XX:SharkCache=user")


@natively
def test_full_server(sharing):
    sharing.redis("CONFIG", "SET", "maxmemory", "1")
    holds(sharing.redis("SET", "anything", "1"), "OOM")
    assert_all_cached(sharing, "-XX:SharkCache=user")


@natively
def test_forged_cache(sharing):
    # Each name gets the true entry of another method.
    sharing.redis("EVAL", """local keys, entries = redis.call('KEYS', '*:cache:*'), {}
        for i, key in ipairs(keys) do entries[i] = redis.call('LPOP', key) end
        for i, key in ipairs(keys) do redis.call('LPUSH', key, entries[i % #keys + 1]) end""", "0")
    lacks(sharing.run_paced(without_backend(), "-XX:SharkCache=deceived", "-XX:+PrintCompilation",
                            warning="an entry of its cache fails authentication"), "cached")
    assert sharing.keys("*:cache:*") == []


@natively
def test_other_key(cluster):
    cluster.start_worker()
    write_key(Path("other.key"), b"not the key that the worker has")
    cluster.compiles_here("no worker with this build and this key", "-XX:SharkServerKeyFile=other.key")
    assert cluster.compilations() == 0


@natively
def test_server_down(cluster):
    cluster.server.kill()
    cluster.compiles_here("Connection refused; compiling here")
    holds(fails(*WORKER, cluster.url).err, "Connection refused")


@natively
def test_slow(cluster):
    cluster.pretend_worker()
    cluster.compiles_here("(no worker answers within 1000 ms|does not answer in time)", "-XX:SharkServerTimeout=1000")
    cluster.server.process.send_signal(signal.SIGSTOP)
    cluster.compiles_here("does not answer in time", "-XX:SharkServerTimeout=400")


@natively
def test_java_never_waits(cluster):
    """Neither the program nor its exit waits, though the compiler threads would for a day."""
    cluster.pretend_worker()
    vm = cluster.start_paced(*PACED_ONLY, "-XX:SharkServerTimeout=86400000")
    eventually(lambda: cluster.queued() == 1)
    cluster.finish(vm)


@natively
def test_server_goes(cluster):
    cluster.start_worker()
    vm = cluster.start_paced(*PACED)
    cluster.server.kill()
    vm.send_line()
    vm.await_output("phase 1")
    holds(vm.maps, "libLLVM")
    cluster.finish(vm, "compiling here")
    assert cluster.compilations() == 1


@natively
def test_server_returns(cluster):
    cluster.start_worker()
    cluster.server.kill()
    vm = cluster.start_paced(without_backend(), *PACED_ONLY)
    vm.await_output("warning")
    assert cluster.restart_server()
    cluster.worker.await_output('compiled "Paced::first')
    cluster.finish(vm, "interpreting")


@natively
def test_bounded(cluster):
    cluster.start_worker()
    cluster.redis("SET", "thresher:limit", "1")
    cluster.run_paced()
    assert len(cluster.keys(f"{cluster.prefix}*:*")) <= 1
    [(keys, expiring)] = find(cluster.redis("INFO", "keyspace"), r"keys=(\d+),expires=(\d+)")
    assert int(keys) == int(expiring) + 1, "a key other than the limit never expires"


@natively
def test_password_database_and_socket(idle_cluster, monkeypatch):
    cluster = idle_cluster
    cluster.start_server("--unixsocket", "socket", "--user", "shark", "on", ">open sesame", "~thresher:*", "+@all",
                         "--requirepass", "other")
    cluster.compiles_here("NOAUTH")
    monkeypatch.setenv("REDISCLI_AUTH", "open sesame")
    cluster.url = f"redis://shark@127.0.0.1:{cluster.port}/3"
    cluster.start_worker()
    cluster.run_paced()
    monkeypatch.setenv("REDISCLI_AUTH", "other")
    assert cluster.redis("-n", "3", "EXISTS", f"{cluster.prefix}alive") == "1"
    cluster.url = "unix://socket"
    cluster.start_worker()
    cluster.run_paced()
    assert cluster.compilations() == 3


@natively
def test_wrong_settings(cluster):
    cluster.compiles_here('key file "nowhere" cannot be read', "-XX:SharkServerKeyFile=nowhere")
    cluster.compiles_here("put it in REDISCLI_AUTH", f"-XX:SharkServer=redis://:secret@127.0.0.1:{cluster.port}")
    lacks(Path("vm.err").read_text(), "secret")
    Path("thresher/server.key").chmod(0o644)
    holds(fails(*WORKER, cluster.url).err, "chmod 600")
