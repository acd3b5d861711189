//! Decides whether the value of a secret-looking name is masked or kept. The first rule that applies decides.

use self::Verdict::{Keep, Mask};
use super::candidate::Candidate;
use super::candidate::Form::{Bare, Beside, Line, Mentioned, Nearby, Quoted, Setting};
use super::dummies::is_stock_account;
use super::names::Name::{Authorization, Doubtful, Login, Password, Phrase, Secret, Token};
use super::randomness::{each_word, has_jumbled_case, holds, is_hex, is_listed, is_random, is_wordy, pieces};
use super::values::*;

const SHORTEST_SECRET: usize = 4;
/// Of a word or a PIN that has only its name to speak for it.
const SHORTEST_WORD: usize = 6;
/// Code has short variables with a digit, such as `input2`.
const SHORTEST_AMONG_CODE: usize = 7;
/// The least that password policies ask for.
pub(super) const SHORTEST_CHOSEN: usize = 8;
/// Counts, limits and numbered names are shorter.
const SHORTEST_NUMBER: usize = 10;
/// No service issues a shorter token.
pub(super) const SHORTEST_TOKEN: usize = 12;
/// Abbreviated commits and the ids of containers are shorter.
pub(super) const SHORTEST_UNASSIGNED: usize = 16;
const COMMIT_DIGITS: usize = 40;
const FEWEST_SETTING_DIGITS: usize = 2;
const FEWEST_TOKEN_DIGITS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Mask,
    Keep,
}

/// The tests run both examples, and check that this very rule decides the one on its own side.
/// They put a fresh value for `{hex}`, `{commit}`, `{random}`, `{uuid}`, `{keyboard}` and `{words}`.
pub struct Rule {
    pub name: &'static str,
    pub verdict: Verdict,
    pub why: &'static str,
    pub masked: &'static str,
    pub kept: &'static str,
    pub(super) applies: fn(&Candidate) -> bool,
}

pub static RULES: &[Rule] = &[
    // What cannot be anything else
    Rule {
        name: "word-list",
        verdict: Mask,
        why: "a dozen short words are a recovery phrase",
        masked: "mnemonic: {words}",
        kept: "mnemonic: addps",
        applies: |it| is_word_list(it.value) && !it.has_weak_name(),
    },
    Rule {
        name: "whole-keyboard",
        verdict: Mask,
        why: "it is drawn from the whole keyboard, so its signs are not code",
        masked: "SECRET_KEY = '{keyboard}'",
        kept: "SECRET_KEY = '$(cat key)'",
        applies: |it| uses_whole_keyboard(it.value),
    },
    Rule {
        name: "stock-dummy",
        verdict: Mask,
        why: "a stock dummy is the real password of some set-ups",
        masked: "POSTGRES_PASSWORD=postgres",
        kept: "POSTGRES_PASSWORD=changeme",
        applies: |it| it.name == Password && it.is_assigned() && is_stock_account(it.value),
    },
    // What stands in for a value
    Rule {
        name: "too-short",
        verdict: Keep,
        why: "it is too short to protect anything",
        masked: "password=nope",
        kept: "password=no",
        applies: |it| it.value.len() < SHORTEST_SECRET,
    },
    Rule {
        name: "keyword",
        verdict: Keep,
        why: "it is a keyword, a type or a state",
        masked: "password=requiem",
        kept: "password=required",
        applies: |it| is_keyword(it.value),
    },
    Rule {
        name: "already-masked",
        verdict: Keep,
        why: "another tool has masked it",
        masked: "password=ab12*yz",
        kept: "password=ab****yz",
        applies: |it| is_masked(it.value),
    },
    Rule {
        name: "random-password",
        verdict: Mask,
        why: "it is random, so its signs are neither code nor a template",
        masked: "db.password=o6Eand+-zF(U!zkBa",
        kept: "db.password=first+second",
        applies: |it| {
            matches!(it.name, Password | Secret)
                && !matches!(it.form, Nearby | Mentioned)
                && it.value.len() >= SHORTEST_TOKEN
                && is_random_with_signs(it.value)
                && is_not_example(it.value)
                && !is_location(it.value)
                && !(it.form == Beside && is_assignment(it.value))
        },
    },
    Rule {
        name: "placeholder",
        verdict: Keep,
        why: "it asks the reader to fill it in",
        masked: "API_KEY=lemon-melon",
        kept: "API_KEY=your-key-here",
        applies: |it| is_placeholder(it.value),
    },
    Rule {
        name: "reference",
        verdict: Keep,
        why: "it refers to a variable or a template",
        masked: "PASSWORD=$k3Zq9Xw7",
        kept: "PASSWORD=$DB_MAIN",
        applies: |it| is_reference(it.value),
    },
    Rule {
        name: "validation",
        verdict: Keep,
        why: "it is a rule or a pattern for values",
        masked: "password: 'lemon|melon8'",
        kept: "password: 'required|min:8'",
        applies: |it| is_validation(it.value),
    },
    Rule {
        name: "code",
        verdict: Keep,
        why: "it is an expression",
        masked: r#"password = "form.read2""#,
        kept: "password = form.read2()",
        applies: |it| it.form != Quoted && is_code(it.value, it.form == Setting),
    },
    Rule {
        name: "location",
        verdict: Keep,
        why: "it is a path, a URL or a version",
        masked: "PASSWORD=/k3Zq9Xw7Lp",
        kept: "PASSWORD=/run/secrets/db",
        applies: |it| is_location(it.value),
    },
    Rule {
        name: "resource-name",
        verdict: Keep,
        why: "it is the path of a secret in a store",
        masked: "PASSWORD=kqz/8f3a/x91m",
        kept: "PASSWORD=projects/12/secrets/db",
        applies: |it| {
            is_versioned_name(it.value)
                || (matches!(it.name, Secret | Doubtful) && is_resource_name(it.value))
                || (is_relative_path(it.value) && (it.name != Password || is_wordy(it.value)))
        },
    },
    Rule {
        name: "constant",
        verdict: Keep,
        why: "it is a numeric constant or a time",
        masked: "BAD_PASSWORD=0xygen99",
        kept: "BAD_PASSWORD=0x10100",
        applies: |it| is_numeric_constant(it.value),
    },
    Rule {
        name: "object",
        verdict: Keep,
        why: "it is the class and the address of an object",
        masked: "password=Creds@4f2a9c1d",
        kept: "password=org.app.Creds@4f2a9c1d",
        applies: |it| is_object_address(it.value),
    },
    Rule {
        name: "echo",
        verdict: Keep,
        why: "it repeats its own name",
        masked: r#"RESET_PASSWORD = "resin""#,
        kept: r#"RESET_PASSWORD = "reset""#,
        applies: |it| it.repeats_its_name(),
    },
    Rule {
        name: "request-id",
        verdict: Keep,
        why: "a UUID under this name identifies a request or a row",
        masked: "AccessToken: {uuid}",
        kept: "ClientToken: {uuid}",
        applies: |it| is_listed("clienttoken primarykey primary_key", it.spelled) && is_uuid(it.value),
    },
    Rule {
        name: "key-id",
        verdict: Keep,
        why: "it is the id of a GPG key",
        masked: "signing_key=4AC312A7377777BF",
        kept: "user.signingkey=4AC312A7377777BF",
        applies: |it| {
            let is_fingerprint = it.value.len() == COMMIT_DIGITS && !it.value.iter().any(u8::is_ascii_lowercase);
            let is_named_so = it.spelled.ends_with(b"signingkey") || (it.spelled == b"key" && is_fingerprint);
            is_named_so && is_hex(it.value) && it.value.len() <= COMMIT_DIGITS
        },
    },
    Rule {
        name: "package-checksum",
        verdict: Keep,
        why: "it is the checksum that a lock file gives a package of this name",
        masked: "app_auth: {commit}",
        kept: "AppAuth: {commit}",
        applies: |it| {
            it.name == Login
                && it.form == Line
                && it.value.len() == COMMIT_DIGITS
                && is_hex(it.value)
                && it.spelled.first().is_some_and(u8::is_ascii_uppercase)
                && it.spelled.ends_with(b"Auth")
                && it.spelled != b"Auth"
        },
    },
    Rule {
        name: "name-with-suffix",
        verdict: Keep,
        why: "it is the name of a resource, with the hash that makes it unique",
        masked: "secret: DbSecretA9E538D8",
        kept: "created secret DbSecretA9E538D8",
        applies: |it| {
            (it.is_only_near() || it.form == Mentioned || it.has_weak_name()) && is_name_with_suffix(it.value)
        },
    },
    Rule {
        name: "not-a-phrase",
        verdict: Keep,
        why: "a recovery phrase has several words",
        masked: r#"mnemonic = "orbit velvet maple quartz""#,
        kept: r#"mnemonic = "vpaddb128""#,
        applies: |it| it.name == Phrase && pieces(it.value).count() < FEWEST_PHRASE_WORDS,
    },
    // Values that are only near a name, and names that may or may not be a password's
    Rule {
        name: "random-on-line",
        verdict: Mask,
        why: "it is random, on a line about a secret",
        masked: "give the token to ada as {random}",
        kept: "give the token to ada as {hex}",
        applies: |it| {
            it.form == Mentioned
                && it.value.len() >= SHORTEST_UNASSIGNED
                && is_one_token(it.value)
                && is_random(it.value)
        },
    },
    Rule {
        name: "strong-on-line",
        verdict: Mask,
        why: "it is as strong as a password, on a line about one",
        masked: "reset the password of ada as Biscuit@811",
        kept: "reset the password of Ada@mail2.test",
        applies: |it| {
            it.form == Mentioned
                && it.may_be_password()
                && it.value.len() >= SHORTEST_CHOSEN
                && it.value[0].is_ascii_alphanumeric()
                && it.value.iter().any(u8::is_ascii_uppercase)
                && mixes_letters_and_symbols(it.value)
                && !is_address(it.value)
        },
    },
    Rule {
        name: "only-mentioned",
        verdict: Keep,
        why: "it only shares a line with the name",
        masked: "password Dragon9931",
        kept: "password reset for Dragon9931 done",
        applies: |it| it.form == Mentioned,
    },
    Rule {
        name: "other-field",
        verdict: Keep,
        why: "it is the next field, with a name of its own",
        masked: "PasswordReset={hex}",
        kept: "ResetPassword jid={hex}",
        applies: |it| it.is_only_near() && is_assignment(it.value),
    },
    Rule {
        name: "chosen-password",
        verdict: Mask,
        why: "it is built as people build passwords",
        masked: "setPassword('Dragon9931')",
        kept: "setPassword('sha512')",
        applies: |it| {
            ((it.name == Password && matches!(it.form, Beside | Bare)) || (it.name == Login && it.form != Nearby))
                && (is_word_and_number(if it.name == Login {
                    without_user(it.value)
                } else {
                    it.value
                }) || (it.value.len() >= SHORTEST_CHOSEN
                    && (has_digits_for_letters(it.value) || is_hyphenated_phrase(it.value))))
                && !is_variable_name(it.value)
                && !is_type_name(it.value)
                && (has_jumbled_case(it.value) || !each_word(it.value).any(is_prose))
        },
    },
    Rule {
        name: "list",
        verdict: Keep,
        why: "it is a list, as in the body of a macro",
        masked: "see password {hex}",
        kept: "see password {hex},b",
        applies: |it| it.is_only_near() && it.value.contains(&b',') && !mixes_letters_and_symbols(it.value),
    },
    Rule {
        name: "strong-near-password",
        verdict: Mask,
        why: "it is as strong as a password, and stands by that word",
        masked: "the password is Winter24!",
        kept: "the password is wrong",
        applies: |it| {
            (it.is_only_near() || it.name == Login)
                && it.may_be_password()
                && ((it.name == Password && it.is_generated())
                    || (it.value.len() >= SHORTEST_CHOSEN
                        && mixes_letters_and_symbols(it.value)
                        && !is_address(it.value)))
        },
    },
    Rule {
        name: "commit",
        verdict: Keep,
        why: "it is a commit, beside the name of a branch or a file",
        masked: "api-token {commit}",
        kept: "fix-token {commit}",
        applies: |it| {
            it.is_only_near()
                && matches!(it.name, Doubtful | Login)
                && it.value.len() == COMMIT_DIGITS
                && is_hex(it.value)
        },
    },
    Rule {
        name: "generated-near-name",
        verdict: Mask,
        why: "it is long and generated, and stands by a secret's name",
        masked: "your token is {hex}",
        kept: "your token is 3fa9c1d",
        applies: |it| {
            it.is_only_near()
                && it.is_generated()
                && (it.value.len() >= SHORTEST_UNASSIGNED
                    || (it.name == Secret && it.value.len() >= SHORTEST_TOKEN && !is_hex(it.value)))
        },
    },
    Rule {
        name: "only-near",
        verdict: Keep,
        why: "nothing assigns it to the name",
        masked: "password=reset",
        kept: "password reset",
        applies: |it| it.is_only_near(),
    },
    // Names that are as often harmless, such as `token` and `auth`
    Rule {
        name: "numbered-token",
        verdict: Mask,
        why: "a parser has no token with so many digits",
        masked: "token=abcd1234",
        kept: "token=abcdefgh",
        applies: |it| {
            it.name == Token
                && match it.form {
                    Setting => {
                        it.value.len() >= SHORTEST_CHOSEN && has_letters_and_digits(it.value, FEWEST_SETTING_DIGITS)
                    }
                    Bare => false,
                    _ => it.value.len() >= SHORTEST_NUMBER && has_letters_and_digits(it.value, FEWEST_TOKEN_DIGITS),
                }
        },
    },
    Rule {
        name: "alphabet-or-label",
        verdict: Keep,
        why: "it is an alphabet, or ends in a word for secrets",
        masked: r#"auth: "{hex}""#,
        kept: r#"auth: "{hex}-token""#,
        applies: |it| {
            it.has_weak_name()
                && (holds(it.value, "ABCDEFGHIJKLMNOPQRSTUVWXYZa")
                    || each_word(it.value).last().is_some_and(is_subject))
        },
    },
    Rule {
        name: "generated-token",
        verdict: Mask,
        why: "it is long and generated",
        masked: "auth: {hex}",
        kept: "auth: identifier",
        applies: |it| {
            it.has_weak_name()
                && it.value.len() >= SHORTEST_TOKEN
                && it.is_generated()
                && (is_one_token(it.value) || (it.is_assigned() && is_random(it.value)))
        },
    },
    Rule {
        name: "token-with-symbols",
        verdict: Mask,
        why: "it is long, and mixes letters and symbols",
        masked: r#"token: "zq@xv!kj#w4f""#,
        kept: r#"token: "admin@office1""#,
        applies: |it| {
            it.has_weak_name()
                && it.value.len() >= SHORTEST_TOKEN
                && it.is_assigned()
                && mixes_letters_and_symbols(it.value)
                && !is_wordy(it.value)
        },
    },
    Rule {
        name: "weak-name",
        verdict: Keep,
        why: "its name alone proves nothing",
        masked: r#"password: "swordfish""#,
        kept: r#"auth: "swordfish""#,
        applies: |it| it.has_weak_name(),
    },
    // Names that leave no doubt
    Rule {
        name: "generated",
        verdict: Mask,
        why: "it is generated, and has a secret's name",
        masked: "api_key: {hex}",
        kept: "api_key: primary",
        applies: |it| it.is_generated(),
    },
    Rule {
        name: "scheme",
        verdict: Keep,
        why: "it names a way to authorise",
        masked: "Authorization: {hex}",
        kept: "Authorization: oauth2",
        applies: |it| it.name == Authorization,
    },
    Rule {
        name: "passphrase",
        verdict: Mask,
        why: "its words are no message",
        masked: r#"password: "orbit velvet maple""#,
        kept: r#"password: "must not be empty""#,
        applies: |it| {
            it.has_space()
                && (it.form == Setting
                    || (is_phrase(it.value) && (has_strong_word(it.value) || it.is_plain_passphrase())))
        },
    },
    Rule {
        name: "sentence",
        verdict: Keep,
        why: "it is a message or a label",
        masked: r#"PASSWORD="it is a secret""#,
        kept: r#"password: "Enter a password""#,
        applies: |it| it.has_space(),
    },
    Rule {
        name: "pin",
        verdict: Mask,
        why: "it is a number long enough to be chosen",
        masked: "password: 83920174",
        kept: "password: 1024",
        applies: |it| {
            it.value.iter().all(u8::is_ascii_digit)
                && match it.name {
                    Password => it.value.len() >= SHORTEST_WORD,
                    Secret => it.value.len() >= SHORTEST_NUMBER && matches!(it.form, Setting | Quoted),
                    _ => false,
                }
        },
    },
    Rule {
        name: "number",
        verdict: Keep,
        why: "it is a count or a limit",
        masked: "API_TOKEN=918273645501",
        kept: "API_TOKEN=4096",
        applies: |it| it.value.is_ascii() && !it.value.iter().any(u8::is_ascii_alphabetic),
    },
    Rule {
        name: "short-word",
        verdict: Keep,
        why: "only people choose a secret so short",
        masked: "PASSWORD=main",
        kept: "API_KEY=main",
        applies: |it| it.name != Password && it.value.len() < SHORTEST_WORD,
    },
    Rule {
        name: "variable",
        verdict: Keep,
        why: "it is the name of a variable",
        masked: "apiKey: 'MODEL4MAIN'",
        kept: "apiKey: 'MODEL_MAIN'",
        applies: |it| is_variable_name(it.value),
    },
    Rule {
        name: "message",
        verdict: Keep,
        why: "it is a message without spaces",
        masked: "API_KEY=knot_set",
        kept: "API_KEY=not_set",
        applies: |it| it.is_unspaced_message(),
    },
    Rule {
        name: "letters-and-symbols",
        verdict: Mask,
        why: "it mixes letters and symbols as no identifier does",
        masked: "password: Winter24!",
        kept: "password: Winter",
        applies: |it| mixes_letters_and_symbols(it.value),
    },
    Rule {
        name: "secret-by-name",
        verdict: Keep,
        why: "it names a secret in a store",
        masked: "SECRET=db-credentials",
        kept: "helm --set app.secret=db-credentials",
        applies: |it| {
            it.form == Setting
                && it.name == Secret
                && !it.has_constant_name()
                && is_lower_case_words(it.value, b'-')
                && names_a_secret(it.value)
        },
    },
    Rule {
        name: "setting",
        verdict: Mask,
        why: "a setting or an argument holds a literal, even a plain word",
        masked: "mysql --password swordfish",
        kept: "connect(password=swordfish)",
        applies: |it| it.form == Setting,
    },
    Rule {
        name: "random-letters",
        verdict: Mask,
        why: "its letters spell nothing",
        masked: "secret: zqihtxnkzcuy",
        kept: "secret: configuration",
        applies: |it| {
            it.value.len() >= SHORTEST_TOKEN && it.value.iter().all(u8::is_ascii_alphabetic) && !is_wordy(it.value)
        },
    },
    Rule {
        name: "label",
        verdict: Keep,
        why: "it is one capitalised word, as in a translation",
        masked: r#"password: "adgangskode""#,
        kept: r#"password: "Adgangskode""#,
        applies: |it| {
            it.form == Quoted && it.value[0].is_ascii_uppercase() && it.value[1..].iter().all(u8::is_ascii_lowercase)
        },
    },
    Rule {
        name: "quoted-with-digit",
        verdict: Mask,
        why: "it is a string with a digit",
        masked: r#"secret: "lemon42""#,
        kept: r#"secret: "db-key-2""#,
        applies: |it| {
            it.form == Quoted
                && has_digit(it.value)
                && (it.name == Password || it.value.len() >= SHORTEST_TOKEN || !names_a_secret(it.value))
        },
    },
    Rule {
        name: "name-of-secret",
        verdict: Keep,
        why: "it is what a secret is called",
        masked: r#"secret: "my-secret-value""#,
        kept: r#"secret: "billing-db-secret""#,
        applies: |it| {
            names_a_secret(it.value) && !(it.form == Line && has_digit(it.value) && it.value.len() >= SHORTEST_NUMBER)
        },
    },
    Rule {
        name: "quoted-word",
        verdict: Mask,
        why: "it is a string under a secret's name",
        masked: r#"password: "swordfish""#,
        kept: r#"secret: "billing""#,
        applies: |it| {
            it.form == Quoted
                && it.value.is_ascii()
                && (it.name == Password || (it.value.len() >= SHORTEST_TOKEN && !it.value.contains(&b'.')))
        },
    },
    Rule {
        name: "type",
        verdict: Keep,
        why: "it is the name of a type or an algorithm",
        masked: "privateKey: Lemon8Melon",
        kept: "privateKey: Uint8Array",
        applies: |it| is_type_name(it.value),
    },
    Rule {
        name: "word-on-its-line",
        verdict: Mask,
        why: "it fills its line, as a value in YAML does",
        masked: "password: swordfish",
        kept: "password: swordFish",
        applies: |it| {
            it.form == Line
                && it.name == Password
                && it.value.len() >= SHORTEST_CHOSEN
                && is_lower_case_words(it.value, b'-')
        },
    },
    Rule {
        name: "word-with-digit",
        verdict: Mask,
        why: "variables seldom hold digits",
        masked: "password: hunter7",
        kept: "password: hunter",
        applies: |it| {
            has_digit(it.value)
                && it.value.len()
                    >= if it.form == Line {
                        SHORTEST_WORD
                    } else {
                        SHORTEST_AMONG_CODE
                    }
        },
    },
    Rule {
        name: "identifier",
        verdict: Keep,
        why: "it reads as a variable",
        masked: r#"password = "entered""#,
        kept: "password = entered",
        applies: |_| true,
    },
];
