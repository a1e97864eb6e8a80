"""--target: its files, and `focal kernels`."""
import json

from support import BUILD, PROGRAM, Case

FAKE = {"OCL_ICD_VENDORS": BUILD / "tests/fake_driver/vendors"}
SOURCE = """\
#ifdef cl_khr_int64_base_atomics
kernel void count(global long *n) { atom_inc(n); }
#endif
kernel void precise(global double2 *x) { x[0] *= 2; }
kernel void halves(global half *h, global float *f) { f[0] = vload_half(0, h) * 0.5; }
kernel __attribute__((reqd_work_group_size(8, 1, 1))) void tiled(global int *out) {
    volatile local int tile[512];
    tile[out[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[1] = tile[out[2]];
}
kernel void volume(write_only image3d_t image) { write_imagef(image, (int4)(0), (float4)(0)); }
"""


def device_file(**device):
    return json.dumps({"platforms": [{"devices": [device]}]}, indent=1)


class Files(Case):
    def launch(self, target, status=0):
        program = BUILD / "tests/validate/validate_portability"
        return self.focal("run", "--disable", "leak", "--target", target, "--", program, "another_limit_asked_for",
                          "faulty", env=FAKE, status=status).stderr

    def test_a_device_against_itself(self):
        self.write("own.json", self.focal("devices", "--json", env=FAKE).stdout)
        self.assertNotIn("[portability/", self.launch("own.json"))

    def test_the_output_of_devices_is_a_target(self):
        system = json.loads(self.focal("devices", "--json", env=FAKE).stdout)
        first = system["platforms"][0]["devices"][0]
        self.assertIn({"order": "CL_R", "type": "CL_FLOAT"} | dict.fromkeys(
            ["read", "write", "read_write"], "1d 1d_array 1d_buffer 2d 2d_array 3d"), first["image_formats"])
        first["max_work_group_size"] = 100
        self.write("less.json", json.dumps(system))
        self.assertIn("128 work-items in a group, but the target 'Fake device 0' allows 100", self.launch("less.json"))

    def test_what_a_file_lacks_goes_unchecked(self):
        self.write("bare.json", device_file(name="Bare", newer=[{}]))
        self.assertNotIn("[portability/", self.launch("bare.json"))

    def test_files_as_editors_save_them(self):
        text = device_file(name="Caf\u00e9 \U0001f527", max_work_group_size=2.0).replace("\n", "\r\n")
        for encoding in "utf-8-sig", "utf-16":
            self.write("my device.json", text.encode(encoding))
            self.assertIn("'Caf\u00e9 \U0001f527' allows 2", self.launch("my device.json"))

    def test_a_bad_file_stops_the_run(self):
        good = device_file(name="x", local_memory=1, extensions=["a"])
        for text, problem in [
            (good.replace(": 1,", ': "much",'), ':7: "local_memory" must be a whole number'),
            (good.replace(": 1,", ": -1,"), ':7: "local_memory" must be a whole number'),
            (good.replace('"a"', "3"), ':9: "extensions" must be a list of strings'),
            (good.replace('"x",', '"x"'), ":7: .*',' or '}' is missing"),
            (good.replace('"x"', r'"\q"'), ":6: .*bad escape"),
            (good[:-3], ":14: .*ends too early"),
            (good + "]", ":15: .*more text"),
            (device_file(version="three"), ':6: "version" must be a version'),
            ("[" * 100, ":1: .*nested too deeply"),
            ("{}", ":1: it describes no device"),
            ("", ":1: .*ends too early"),
            (" " * (5 << 20), "': it is larger than 4 MB"),
        ]:
            self.write("bad.json", text)
            self.assertRegex(self.launch("bad.json", status=2), r"bad\.json" + problem)
        self.assertIn("full-profile or embedded-profile", self.launch("fullprofile", status=2))
        self.focal("run", "--", PROGRAM, options="target=bad.json", status=2)
        self.focal("kernels", self.write("k.cl", ""), "--target", "bad.json", status=2)


class Kernels(Case):
    def shortfalls(self, target):
        description = json.loads(self.focal("kernels", self.write("k.cl", SOURCE), "--target", target, "--json").stdout)
        if "features_unchecked" in description:
            self.skipTest("there is no front end")
        return sorted((entry["line"], entry["rule"].removeprefix("portability/"), entry["message"].split(", but")[0])
                      for entry in description["portability"])

    def test_embedded_profile(self):
        self.assertEqual(self.shortfalls("embedded-profile"), [
            (2, "feature", "the program uses 64-bit integers"),
            (2, "may-adapt", "the program uses 64-bit atomics"),
            (4, "feature", "the program uses double precision"),
            (6, "local-memory", "kernel 'tiled' uses 2048 bytes of local memory"),
            (6, "work-size", "kernel 'tiled' has 8 work-items in a group"),
            (10, "feature", "the program uses writes to a 3D image"),
        ])

    def test_a_device_against_itself(self):
        self.assertEqual(self.shortfalls(self.write("own.json", self.focal("devices", "--json").stdout)), [])

    def test_text(self):
        text = self.focal("kernels", self.write("k.cl", SOURCE), "--target", "Full-Profile").stdout
        self.assertIn("kernel 'tiled' has 8 work-items in a group, but the target 'full-profile' allows 1", text)
