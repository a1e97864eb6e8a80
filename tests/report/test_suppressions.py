"""Suppression files, as the layer reads them."""
import codecs

from support import Case

FILE = "# old code\n\nrule=range/overlap function=first file=reporter.c  # why\nmodule=libold.so\n"


class Suppressions(Case):
    def run_with(self, content, *steps):
        self.write("supp", content)
        return self.reporter(*(steps or ("kernel", "scale")), options="suppressions=supp").stderr

    def test_conditions_that_match(self):
        for line in ["range/overlap", "range", "rule=r*/over*", "function=f?rst", "file=report/reporter.c",
                     "file=./tests/*.c", "module=reporter", "kernel=scale", "stack=main", "kernel:scale",
                     "range/overlap function='first' module=\"rep*\""]:
            self.assertEqual(self.run_with(line), "", line)

    def test_conditions_that_do_not(self):
        for line in ["function=main", "function=firs", "file=porter.c", "module=libold.so", "kernel=other",
                     "stack=other_caller", "range function=first kernel=other", "# range"]:
            self.assertRegex(self.run_with(line), r"\A[^\n]*error: scale", line)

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
        fits = "range\n".ljust(1 << 20, "#")
        self.assertEqual(self.run_with(fits), "")
        self.assertRegex(self.run_with(fits + "#"), r"(?s)over the limit of 1 MiB.*error: scale")
        self.assertIn("over the limit", self.reporter(options="suppressions=/dev/zero").stderr)

    def test_what_is_no_text_file(self):
        self.assertIn("it is not text", self.run_with(b"\x7fELF\0\0"))
        self.assertIn("Is a directory", self.reporter(options="suppressions=.").stderr)

    def test_several_files(self):
        self.write("a", "function=first")
        self.write("b", "function=stripped")
        self.assertEqual(self.reporter("site", "0", "site", "2", options="suppressions=a:suppressions=b").stderr, "")
