use jiff::Timestamp;

use super::*;

fn places(root: &str) -> KnownFolders {
    let at = |name: &str| format!("{root}/{name}");
    let machine = Machine {
        host_version: String::new(),
        dsh_home: at("me/.dsh"),
        home: at("me"),
        temp: at("t"),
        now: String::new(),
    };
    KnownFolders::new(&machine, &at("me/app"))
}

fn normal_in(root: &str, source: Source, text: &str) -> Normalised {
    Normaliser::new(Version::LATEST, &UserRules::default())
        .unwrap()
        .normalise(text, source, &places(root))
}

fn normal(text: &str) -> String {
    normal_in("/a", Source::Tool("bash"), text).text
}

/// Each `«x|y»` is `x` in the first text and `y` in the second.
fn both(text: &str) -> [String; 2] {
    ["$1", "$2"].map(|side| {
        Regex::new("(?s)«(.*?)\\|(.*?)»")
            .unwrap()
            .replace_all(text, side)
            .into_owned()
    })
}

#[test]
fn what_runners_print_differently_each_time_is_the_same() {
    for text in [
        "✔ adds («0.7|12.25»ms)\n  ✖ sums («1|2»ms) # todo\nℹ duration_ms «98.4|101»\n",
        "  ---\n  duration_ms: «0.81|3»\n  ...\n# duration_ms «73.3|80.1»\n",
        "Error: x\n    at f (a.js:1:2)\n    at Test.run (node:internal/test_runner/test:«14|9»:25)«\n    at async node:a:1:1|» {\n",
        "(node:«12|345») Warning: x\nNode.js v«22.1.0|24.3.0»\n",
        "« ✓ a.js (2 tests) 3ms\n ✓ b.js (1 test) 2ms| ✓ b.js (1 test) 412ms\n     ✓ slow  411ms\n ✓ a.js (2 tests) 9ms»\n\n Test Files  2 passed (2)\n",
        "   Start at  «07:20:39|23:01:02»\n   Duration  «200ms (transform 9ms)|1.20s (transform 1s)»\n",
        "«PASS a.js\nPASS b.js|PASS b.js (5.2 s)\nPASS a.js»\n  ✓ adds«| (2 ms)»\nTime:        «0.5 s|1.2 s, estimated 2 s»\n",
        "«=====|====» 1 failed, 2 passed in «0.12s|61.02s (0:01:01)» «=====|====»\n3 passed in «0.1|0.2»s\n",
        "self = <T object at 0x«7f3a2c1d0e50|7f0000aa1111»>\nRan 3 tests in «0.001|0.020»s\n",
        "«   Compiling x v0.1.0 (/a/me/app)\n|»    Finished `test` profile in «0.52s|1m 02s»\n",
        "     Running unittests (target/debug/deps/x-«0123456789abcdef|fedcba9876543210»)\n",
        "«test a ... ok\ntest b ... FAILED|test b ... FAILED\ntest a ... ok»\nthread 'b' («41|977») panicked at x.rs:1:1:\n",
        "test result: ok. 1 passed; 0 failed; finished in «0.00|0.31»s\n",
        "--- FAIL: TestAdd («0.00|0.01»s)\nok  \texample.com/a\t«0.002s|(cached)»\nFAIL\texample.com/b\t«0.1|0.2»s\n",
        "«go: downloading example.com/b v1.0.0\n  Downloaded itoa v1.0.0\n|»ok\n",
        "ok\n«[stderr]\nnpm notice\nnpm notice New major version of npm available! 10.0.0 -> 11.0.0\nnpm notice\n|»",
        "«[stderr]\ngo: downloading a v1\n|(no output)\n»[exit code: 1]",
        "«[stderr]\nnpm notice \nnpm notice Run npm install -g npm@9.0.0 to update!\n|(no output)»",
        "no\n«[stderr]\nnpm notice\n|»[exit code: 1]",
        "«On branch main\nYour branch is up to date with 'origin/main'.\n\n|HEAD detached at pull/1/merge\n»nothing to commit",
        "On branch «a\nYour branch is ahead of 'origin/a' by 1 commit.\n  (use \"git push\" to publish your local commits)\n\n|b\n»Changes",
        "## «main...origin/main [ahead 1, behind 2]|HEAD (no branch)»\n M a.js\n",
        "  3 passing («5ms|1s»)\nreal\t0m«0.003|1.200»s\n«\x1b[32mok\x1b[0m|ok»\n",
        "total «8|12»\ndrwx«------ 2 root root 4096 Dec 26 07:15|r-xr-x 3 ci staff 60 Jan  2  2025» .\n-rw-«r--|rw-»r-- 1 «a a|b b» 12 «Dec 26 07:15|Jan  2 10:00» x\n",
        "«Sat Dec 26 07:20:39 UTC 2026|Mon Jan  3 11:00:00 PM JST 2028»\n",
        "[main (root-commit) «1a2b3c4|9f8e7d6»] fix\n«1a2b3c4|9f8e7d6» fix\n",
        "/a/t/tmp.«aB3dE6gH9j|Zy1xW2vU3t»/x /tmp/build-«aB3dE6|Zy1xW2»",
    ] {
        let [one, other] = both(text);
        assert_eq!(normal(&one), normal(&other), "{text}");
    }
}

#[test]
fn a_changed_verdict_count_or_value_stays_a_difference() {
    for text in [
        "«✔|✖» adds (1ms)\n",
        "✔ waits «5|6»ms (1ms)\n",
        "ℹ pass «1|2»\n",
        "ok\n«[stderr]\nwarning\n|»[exit code: 1]",
        "On branch main\n\tmodified:   «a|b».js\n",
        "timeout: «500|900»ms\n",
        "expected the call to take «1.5|2.5»s\n",
        "Error: x\n    at f (a.js:«1|2»:2)\n",
        "=== «1|2» failed in 0.12s ===\n",
        "test a ... «ok|FAILED»\ntest b ... ok\n",
        " ✓ a.js («2|3» tests) 3ms\n Test Files  1 passed (1)\n",
        "--- «PASS|FAIL»: TestAdd (0.00s)\n",
        "-rw«-|x»r--r-- 1 a a 12 Dec 26 07:15 x\n",
        "-rw-r--r-- 1 a a «12|13» Dec 26 07:15 x\n",
        "sha256 «0123456789abcdef|fedcba9876543210»",
        "/a/me/app/«one|two».js",
        "/a/t/«one|two».txt",
        "«⟦workspace⟧|/a/me/app»",
        "«⟦#0⟧|⟦#1⟧»",
    ] {
        let [one, other] = both(text);
        assert_ne!(normal(&one), normal(&other), "{text}");
    }
    let [one, other] = both("✔ adds («1|2»ms)").map(|text| normal_in("/a", Source::Tool("read"), &text).text);
    assert_ne!(one, other);
}

#[test]
fn a_place_is_found_whole_and_in_each_spelling() {
    assert_eq!(
        normal("/a/me/app/x /a/me/.dsh /a/me/apple in /a/me/app."),
        "⟦workspace⟧/x ⟦dsh-home⟧ ⟦home⟧/apple in ⟦workspace⟧."
    );
    assert_eq!(
        normal("/b/a/me ./a/me /a/me.old -I/a/me/app \"\\n/a/t\""),
        "/b/a/me ./a/me /a/me.old -I⟦workspace⟧ \"\\n⟦temp⟧\""
    );
    let spelled = normal_in("/é b", Source::Message, r"/é b/me /é\ b/me file:///%C3%A9%20b/me/app/x");
    assert_eq!(spelled.text, "⟦home⟧ ⟦home⟧ file://⟦workspace⟧/x");
}

#[test]
fn ids_come_out_in_the_order_of_the_text_that_is_kept() {
    let [first, second] = ["1", "2"].map(|digit| format!("{}-aaaa-4bbb-8ccc-dddddddddddd", digit.repeat(8)));
    let found = normal_in("/a", Source::Tool("glob"), &format!("z/{first}\ny/session-{second}"));
    assert_eq!(
        (found.text.as_str(), found.ids),
        ("y/session-⟦id⟧\nz/⟦id⟧", vec![second, first])
    );
}

#[test]
fn only_the_days_of_the_runs_are_masked() {
    let days = Days::around(&["2026-12-31T23:00:00Z".parse::<Timestamp>().unwrap()]);
    for today in [
        "2026-12-31",
        "2027-01-01T08:00:01.250+09:00",
        "Thu, 31 Dec 2026 23:00:00 GMT",
        "December 30, 2026",
        "12/31/2026, 1:02:03 PM",
    ] {
        assert_eq!(days.mask(&format!("on {today}.")), "on ⟦today⟧.");
    }
    assert_eq!(days.mask("2026-12-01 2027-02-30"), "2026-12-01 2027-02-30");
}

#[test]
fn our_tools_leave_the_declarations_of_code_mode() {
    let declare = |ours: &str| {
        format!(
            "interface ToolArgsMap {{\n  /** Runs. */\n  bash: {{\n    a: string;\n  }};\n{ours}  read: string;\n}}"
        )
    };
    let ours =
        "  /** Saves. */\n  checkpoint: {\n    /** Why. */\n    note?: string;\n  } & X;\n  repro_run: string;\n";
    assert_eq!(normal_in("/a", Source::Prompt, &declare(ours)).text, declare(""));
}

#[test]
fn an_output_cut_at_a_byte_count_is_compared_by_its_end() {
    let cut = |root: &str, stdout: Option<&str>| {
        let whole: String = (0..9000).map(|line| format!("{root}/me/app/{line}\n")).collect();
        let text = format!(
            "{}\n[output truncated; full output: (unavailable)]",
            &whole[whole.len() - 64_000..]
        );
        normal_in(
            root,
            Source::Tool("bash"),
            &format!("{}\n[stderr]\n{text}", stdout.unwrap_or(&text)),
        )
        .text
    };
    assert_eq!(cut("/a", None), cut("/somewhere/else", None));
    assert_ne!(cut("/a", Some("one")), cut("/a", Some("two")));
}

#[test]
fn only_lines_that_list_the_cassette_are_hidden() {
    let hide = |name: &str, tool, text: &str| OwnFiles::of(name.as_ref()).hide(text.into(), Source::Tool(tool));
    let listed = "?? a/é.jsonl.partial\n?? \"\\303\\251.jsonl.writer.lock/\"\n./é.jsonl:2:{}\né.jsonl";
    assert_eq!(hide("é.jsonl", "bash", listed), "(no output)");
    let lock = format!(
        "./fix.jsonl.writer.lock:\n{}-aaaa-4bbb-8ccc-dddddddddddd.json",
        "1".repeat(8)
    );
    assert_eq!(
        hide("fix.jsonl", "bash", &format!(".:\na\n\n{lock}\n\n./src:\nb\n")),
        ".:\na\n\n./src:\nb\n"
    );
    assert_eq!(
        hide("fix.jsonl", "bash", &format!(".:\na\n\n{lock}\ndone\n")),
        ".:\na\ndone\n"
    );
    let others = "prefix.jsonl\nfix.jsonl.old\nfix.jsonl is missing\n";
    assert_eq!(hide("fix.jsonl", "bash", others), others);
    assert_eq!(hide("fix.jsonl", "read", "1: fix.jsonl"), "1: fix.jsonl");
    assert_eq!(hide("ok", "bash", "test a ... ok"), "test a ... ok");
}

#[test]
fn only_what_git_lists_is_taken_for_a_commit() {
    for (command, hash, is_commit) in [
        (
            "cd app && git -C . --no-pager log --oneline 2>&1 | head",
            "1234567",
            true,
        ),
        ("git log --oneline; wc -c big.bin", "abc1234", true),
        ("git log --oneline; wc -c big.bin", "1234567", false),
        ("git show HEAD:sums.log", "abc1234", false),
    ] {
        let mut ids = Normaliser::new(Version::LATEST, &UserRules::default()).unwrap().ids;
        ids.learn_listed_commits(command, &format!("{hash} text\n"));
        assert_eq!(ids.look_up(hash).is_some(), is_commit, "{command}");
    }
}

#[test]
fn each_version_keeps_its_own_rules() {
    let text = "started background job bash-0123456789abcdef\nCurrent DeepSeek Harness Web GUI URL: \"http://a:1\".";
    let normal_with = |version| {
        let mut normaliser = Normaliser::new(version, &UserRules::default()).unwrap();
        (
            normaliser.normalise(text, Source::Message, &places("/a")).text,
            normaliser.leaves_out("time-context"),
        )
    };
    assert_eq!(normal_with(Version::V1), (text.into(), false));
    assert_eq!(
        normal_with(Version::V2),
        (
            "started background job ⟦id⟧\nCurrent DeepSeek Harness Web GUI URL".into(),
            true
        )
    );
    assert_eq!(
        normal(&format!(r#"{{"baseCommit":"{}"}}"#, "1a".repeat(20))),
        r#"{"baseCommit":"⟦id⟧"}"#
    );
    // A hash in a file's name is no job.
    assert_eq!(normal("app-0123456789abcdef"), "app-0123456789abcdef");
}

/// As a result of `command`, in a folder that holds `a.txt`, `B c.txt` and `src/x.js`.
fn printed_by(version: Version, command: &str, output: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("src")).unwrap();
    for name in ["a.txt", "B c.txt", "src/x.js", "src/y.js"] {
        std::fs::write(folder.path().join(name), "").unwrap();
    }
    let (source, arguments) = (
        Source::Tool("bash"),
        serde_json::json!({ "command": command }).to_string(),
    );
    let mut normaliser = Normaliser::new(version, &UserRules::default()).unwrap();
    normaliser.learn_hashes(output, source, &arguments);
    let settled = normaliser.settle(output.into(), source, &arguments, folder.path().to_str().unwrap());
    normaliser.normalise(&settled, source, &places("/a")).text
}

#[test]
fn order_hashes_and_banners_are_the_same_from_normaliser_2() {
    for (command, text) in [
        ("ls", "«B c\na|a\nB c»\n"),
        (
            "cd /x && find . -type f 2>&1 | head -50",
            "«./b/z\n./a|./a\n./b/z»\n[exit code: 1]",
        ),
        ("ls src; cat a.txt", "«x.js\ny.js|y.js\nx.js»\ntwo\none\n"),
        ("echo \"a; b\" && ls", "a; b\n«B c.txt\na.txt|a.txt\nB c.txt»\nsrc\n"),
        (
            "ls -l; npm test",
            "total 8\n«-rw-r--r-- 1 a a 1 Dec 26 07:15 B\n|»-rw-r--r-- 1 a a 2 Dec 26 07:15 a\n«|-rw-r--r-- 1 b b 1 Jan  2  2025 B\n»",
        ),
        ("ls -R", ".:\n«B\na|a\nB»\n\n«./B:\nx\n\n./a:\ny|./a:\ny\n\n./B:\nx»\n"),
        (
            "grep -rn x .",
            "«./src/x.js:1:x\n|»./a.txt:9:x\n./a.txt:10:x\n«|./src/x.js:1:x\n»",
        ),
        ("tree", ".\n«├── B\n│   └── x\n└── a|├── a\n└── B\n    └── x»\n"),
        (
            "git diff; npm test",
            "index «1234567..89abcde|7654321..edcba98» 100644\n@@ -1 +1 @@\n-a\n",
        ),
        (
            "git stash && npm test",
            "Saved working directory and index state WIP on main: «1234567|abcdef1» fix\n",
        ),
        ("git branch -vv; make", "* main «1234567|abcdef1» fix\n"),
        ("git reset --hard; make", "HEAD is now at «1234567|abcdef1» fix\n"),
        ("git merge x; make", "Updating «1234567..89abcde|7654321..edcba98»\n"),
        (
            "git push; make",
            "   «1234567..89abcde|7654321..edcba98»  main -> main\n",
        ),
        ("git describe", "v1.0-3-g«1234567|abcdef1»\n"),
        ("git worktree list", "/x  «1234567|abcdef12» [main]\n"),
        ("git show -s --format='%s | %h'", "fix | «1234567|abcdef1»\n"),
        ("echo \"at $(git write-tree)\"", "at «123456a|abcdef1»\n"),
        ("git ls-tree --abbrev HEAD", "100644 blob «1234567|abcdef1»\ta.txt\n"),
        (
            "npm test",
            " RUN  v«3.2.4|4.0.0-beta.1» /a/me/app\nbun test v«1.1.0 (a)|1.2.0 (b)»\n",
        ),
        (
            "pytest",
            "== test session starts ==\n«plugins: cov-4.1.0\n|»collected 1 item\n",
        ),
        ("node -v && npx jest --version", "v«22.1.0|24.3.0»\n«29.7.0|30.0.1»\n"),
        ("python3 -m pytest --version", "pytest «8.0.0|9.2.0»\n"),
    ] {
        let [one, other] = both(text);
        let with = |version| [&one, &other].map(|output| printed_by(version, command, output));
        let [one, other] = with(Version::V2);
        assert_eq!(one, other, "{command}");
        let [one, other] = with(Version::V1);
        assert_ne!(one, other, "normaliser 1 has changed: {command}");
    }
}

#[test]
fn names_counts_and_content_beside_that_noise_still_differ() {
    for (command, text) in [
        ("ls", "a\n«b|c»\n"),
        ("ls", "a\n«a\n|»"),
        ("ls -R", "./a:\n«x|y»\n\n./b:\n«y|x»\n"),
        ("ls -S", "«a\nb|b\na»\n"),
        ("ls; cat order", "a.txt\n«one\ntwo|two\none»\n"),
        ("cat order", "«a.txt\nsrc|src\na.txt»\n"),
        ("grep -r x .", "«./a.txt:x1\n./a.txt:x2|./a.txt:x2\n./a.txt:x1»\n"),
        ("git diff; git log -p", "@@ -1 +1 @@\n+sum «123456a|abcdef1»\n"),
        ("git status", "\t«123456a|abcdef1»\n"),
        ("git log --stat", " app.«123456a|abcdef1».js | 1 +\n"),
        ("git show -s", "    Fix order «1234567|7654321»\n"),
        ("git show HEAD:sums", "«123456a|abcdef1»\n"),
        ("git stash; sha1sum a", "«123456a|abcdef1»  a\n"),
        ("git cat-file -s HEAD", "«1234567|7654321»\n"),
        ("node -v; cat VERSION", "v22.1.0\nv1.0.«0|1»\n"),
        ("cat VERSION; node -v", "v1.0.«0|1»\nv22.1.0\n"),
        ("git status -s; node report.js", "  total «1250000|9990000» cents\n"),
        ("node cli.js --version", "v1.0.«0|1»\n"),
        ("npm test", "> app@1.0.«0|1» test\n"),
    ] {
        let [one, other] = both(text).map(|output| printed_by(Version::V2, command, &output));
        assert_ne!(one, other, "{command}");
    }
}
