"""Suppression files, as the layer reads them."""
import codecs
import shutil

from support import Case

FILE = "# old code\n\nrule=range/overlap function=first file=reporter.c  # why\nmodule=libold.so\n"


class Suppressions(Case):
    def run_with(self, content, *steps):
        self.write("supp", content)
        return self.reporter(*(steps or ("kernel", "scale")), options="suppressions=supp").stderr

    def test_conditions_that_match(self):
        for line in ["range/overlap", "range", "rule=r*/over*", "function=f?rst", "file=report/reporter.c",
                     "file=./tests/*.c", "module=reporter", "kernel=scale", "stack=main", "kernel:scale",
                     "caller=main", "caller=m*", "api=clTest", "file=report/reporter.c kernel=scale caller=main",
                     "range/overlap function='first' module=\"rep*\""]:
            self.assertEqual(self.run_with(line), "", line)

    def test_conditions_that_do_not(self):
        for line in ["function=main", "function=firs", "file=porter.c", "module=libold.so", "kernel=other",
                     "stack=other_caller", "range function=first kernel=other", "# range", "caller=first",
                     "caller=main caller=main", "argument=0", "api=clOther", "source='first(x);'"]:
            self.assertRegex(self.run_with(line), r"\A[^\n]*error: scale", line)

    def test_wrappers_are_skipped_and_still_match(self):
        for line, hides in [("function=first", True), ("function=first caller=main", True), ("function=main", True),
                            ("function=other_caller", False)]:
            self.write("supp", line)
            text = self.reporter("kernel", "scale", options="suppressions=supp wrappers=nothing,f?rst").stderr
            self.assertRegex(text, r"\A\Z" if hides else r"\A[^\n]*reporter.c:1: error", line)
            self.assertNotIn(" first ", text)

    def test_as_people_save_them(self):
        for content in [FILE, FILE.replace("\n", "\r\n"), FILE.replace("\n", "\r"), FILE.upper(), FILE.strip(),
                        FILE.replace("=", " = ").replace("\n", " \t\n  "), FILE.replace(" ", "\xa0"),
                        codecs.BOM_UTF8 + FILE[FILE.index("rule"):].encode(), FILE.encode("utf-16"),
                        codecs.BOM_UTF16_BE + FILE.encode("utf-16-be"), ("# caf\xe9\n" + FILE).encode("latin-1")]:
            self.assertEqual(self.run_with(content, "site", "0", "site", "2"), "", content)

    def test_a_bad_line_is_named_and_the_others_work(self):
        for line, says in [("funktion=f", "but found 'funktion'"), ("rule=range/nope", "no rule matches 'range/nope'"),
                           ("file=", "no value after 'file'"), ("file= # none", "no value after 'file'"),
                           ("file='a", "no closing quote"), ("file=a file=b", "a second condition on 'file'"),
                           ("range file=my file.c", "with quotes around spaces")]:
            text = self.run_with(f"# one\r\n\r\n{line}\r\nrange\r\n")
            self.assertRegex(text, r"\Afocal: supp:3: bad suppression: .*\n\Z")
            self.assertIn(says, text)

    def test_size_limit(self):
        with open(self.folder / "huge", "wb") as file:
            file.truncate((256 << 20) + 1)
        text = self.reporter("site", "0", options="suppressions=huge").stderr
        self.assertRegex(text, r"(?s)over the limit of 256 MiB.*error: it overlaps")
        self.assertIn("it is not text", self.reporter(options="suppressions=/dev/zero").stderr)

    def test_letter_case_in_a_turkish_locale(self):
        if not shutil.which("localedef") or self.call("localedef", "-i", "tr_TR", "-f", "ISO-8859-9", "./tr_TR",
                                                      status=None).returncode:
            self.skipTest("the definition of the Turkish locale is not installed")
        self.write("supp", "RULE=ARG/SIZE FUNCTION=FIRST FILE=*.C CALLER=MAIN")
        result = self.reporter("argument", "0", options="SUPPRESSIONS=supp:DISABLE=BUILD:PRINT_REPEATS=0",
                               env={"LOCPATH": self.folder, "LC_ALL": "tr_TR"})
        self.assertEqual(result.stderr, "")

    def test_what_is_no_text_file(self):
        self.assertIn("it is not text", self.run_with(b"\x7fELF\0\0"))
        self.assertIn("Is a directory", self.reporter(options="suppressions=.").stderr)

    def test_several_files(self):
        self.write("a", "function=first")
        self.write("b", "function=stripped")
        self.assertEqual(self.reporter("site", "0", "site", "2", options="suppressions=a:suppressions=b").stderr, "")
