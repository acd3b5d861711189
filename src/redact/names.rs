//! What a name says about its value.

use std::cell::RefCell;

use super::randomness::{each_word, holds, is_listed, words};

/// Every name that [`classify`] accepts holds one of these.
pub(super) const HINTS: &str = "pass pwd _pw bindpw rootpw secret token key auth bearer cookie cred sig hmac _verifier sess \
    .sid _pat psk jwt salt pepper senha kennwort community .login _code license phrase mnemonic seed recovery backup answer \
    honeycomb dbpw _pin -pin";
pub(super) const LONGEST_NAME: usize = 96;
/// Names of two words. Prose parts them with a space.
const TWO_WORDS: [(&str, &str, Name); 6] = [
    ("pass secret", "phrase word", Name::Password),
    (
        "seed recovery mnemonic backup wallet",
        "phrase words seed",
        Name::Phrase,
    ),
    ("recovery backup", "code codes", Name::Secret),
    ("security secret", "answer", Name::Password),
    ("totp otp mfa", "seed", Name::Secret),
    (
        "access activation auth authorization device enrollment license",
        "code",
        Name::Doubtful,
    ),
];
/// A label of more words is a sentence.
const MOST_LABEL_WORDS: usize = 4;
/// Names with letters outside ASCII, which are hints too.
pub(super) const TRANSLATED: [(&str, Name); 9] = [
    ("密码", Name::Password),
    ("密碼", Name::Password),
    ("密钥", Name::Secret),
    ("令牌", Name::Secret),
    ("パスワード", Name::Password),
    ("비밀번호", Name::Password),
    ("пароль", Name::Password),
    ("Пароль", Name::Password),
    ("contraseña", Name::Login),
];

/// From the surest sign of a secret to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Name {
    /// People choose these, so even words count.
    Password,
    /// A secret of several words, such as a recovery phrase.
    Phrase,
    Secret,
    /// `pass`, `credentials` and their like, which may hold a password or something harmless.
    Login,
    /// `token` alone, which parsers use too.
    Token,
    /// Just as often harmless: the value must look generated.
    Doubtful,
    /// Secret only as a parameter of a URL or a header.
    Parameter,
    Authorization,
    Cookie,
}

/// Endings that leave the meaning of a name as it was.
const DECORATIONS: &str = "value val base b hex data string str raw plain text prod production dev staging live old new v \
    confirm confirmation repeat again";
const SECRET_KEYS: &str = "api secret private priv access auth signing sign encryption encrypt decryption master license \
    licence app application account client consumer subscription hmac jwt aes admin deploy shared service role webhook recovery unseal \
    preshared";
/// Whose password `pass` and `pw` stand for.
const ACCOUNTS: &str = "db user admin smtp root mail ftp ssh sql mysql pg redis ldap proxy vpn wifi login bind become";
/// Other pins belong to a circuit or a dependency.
const PIN_KINDS: &str = "keystore hsm token card user admin so sim unlock";
const SECRET_TOKENS: &str = "access refresh auth api bearer id session bot oauth secret private security personal deploy \
    admin app client user service github gh gitlab npm slack vault registry";
/// Keys and tokens that open nothing.
const HARMLESS_KINDS: &str = "public pub publishable site host cache idempotency foreign sort partition range row \
    object call request dedupe dedup lookup hash lock restore index unique map item entry query \
    file state page next continuation pagination sync cancel cancellation resume forward backward change \
    socket recv parent gpg pgp eos bos pad unk start stop fencing ssh kms creation tenant";
/// In code these keys look something up. As a setting, such as `AZURE_BLOB_KEY`, or as a token, they open it.
const LOOKUP_KINDS: &str = "blob build artifact shard message correlation trace span group node record task job workspace content issue project default";
/// First words of names that hold a choice or a limit, as `ALLOW_EMPTY_PASSWORD` does.
const SWITCHES: &str = "has is use allow require show hide disable skip max min existing";
/// Last words of names whose values identify or describe, however random they look.
const DESCRIPTORS: &str = "id ids uid uuid guid hash hashes digest checksum sum integrity sha md etag fingerprint \
    thumbprint nonce cursor signature sig rev revision commit version ref name names path file dir url uri address \
    type prefix boundary cid mappings certificate cert pubkey challenge state trace ray json yaml js ts py rs \
    kid marker peer request identifier accept handle iterator modulus recipient reference slug tag txid image container arn serial accessor verification gclid fbclid \
    checksums digests fingerprints signatures bh crc";

/// Whether the text starts with "passed", as half the lines of a test log do somewhere.
pub(super) fn is_test_outcome(text: &[u8]) -> bool {
    text.get(.."passed".len())
        .is_some_and(|word| word.eq_ignore_ascii_case(b"passed"))
}

/// A text uses few names, and those over and over, so each thread remembers the latest.
pub(super) fn classify(name: &[u8]) -> Option<Name> {
    const SLOTS: usize = 256;
    type Slot = (Vec<u8>, Option<Name>);
    thread_local! {
        static RECENT: RefCell<[Slot; SLOTS]> = const { RefCell::new([const { (Vec::new(), None) }; SLOTS]) };
    }
    let hash = name
        .iter()
        .fold(0usize, |hash, &byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    RECENT.with_borrow_mut(|recent| {
        let (spelled, meaning) = &mut recent[hash % SLOTS];
        if spelled != name {
            name.clone_into(spelled);
            *meaning = meaning_of(name);
        }
        *meaning
    })
}

fn meaning_of(name: &[u8]) -> Option<Name> {
    // A Java property.
    let name = name.strip_prefix(b"-D").unwrap_or(name);
    let mut words = words(name);
    part_last_word(&mut words);
    let is_constant = is_constant(name);
    let whole = words.len();
    while words.len() > 1 && words.last().is_some_and(|word| is_listed(DECORATIONS, word)) {
        words.pop();
    }
    let (last, before) = words.split_last()?;
    if let Some(name) = before.last().and_then(|first| of_two_words(first, last)) {
        return Some(name);
    }
    // What stands before an ending, joined to it (`apikey`) or not (`api_key`).
    let kind_of = |ending: &str| {
        let joined = last.strip_suffix(ending)?;
        Some(if joined.is_empty() {
            before.last().map_or("", String::as_str)
        } else {
            joined
        })
    };
    let named = match last.as_str() {
        "authorization" => Name::Authorization,
        // Part of the name of a .NET assembly.
        "token" if before == ["public", "key"] => return None,
        // A switch, with its words run together.
        "issecret" => return None,
        "mnemonic" => Name::Phrase,
        // What the nodes of an Erlang cluster share.
        "cookie" if before.last().is_some_and(|kind| is_listed("erlang release", kind)) => Name::Password,
        "cookie" | "cookies" => Name::Cookie,
        "pass"
            if before
                .last()
                .is_some_and(|kind| is_listed("first second last single multi tests", kind)) =>
        {
            return None;
        }
        "pass" | "pw"
            if before
                .last()
                .is_some_and(|kind| is_constant || is_listed(ACCOUNTS, kind)) =>
        {
            Name::Password
        }
        "pwd" | "passcode" | "requirepass" | "masterauth" | "storepass" | "keypass" | "sshpass" | "psk" | "bindpw"
        | "rootpw" => Name::Password,
        "pass" | "pw" | "auth" | "credential" | "credentials" | "creds" | "passwords" | "passwort" | "kennwort"
        | "passe" | "senha" => Name::Login,
        "jwt" | "salt" | "secrets" | "tokens" | "sessionid" | "jsessionid" | "phpsessid" | "bearer" | "pepper" => {
            Name::Doubtful
        }
        "login" if name.ends_with(b".login") => Name::Doubtful,
        "license" if is_constant => Name::Doubtful,
        "community" | "rocommunity" | "rwcommunity" => Name::Doubtful,
        // Vault and Consul call the secret itself so. Others, who write `secretId`, mean its id.
        "id" if before.last().is_some_and(|kind| kind == "secret") && !name.ends_with(b"Id") => Name::Doubtful,
        "key"
            if before.is_empty()
                && (name.last().is_some_and(u8::is_ascii_digit)
                    || name.ends_with(b"String")
                    || name.starts_with(b"-")) =>
        {
            Name::Doubtful
        }
        "pat" if is_constant || before.last().is_some_and(|kind| is_listed(SECRET_TOKENS, kind)) => Name::Doubtful,
        "team" if before.last().is_some_and(|kind| kind == "honeycomb") => Name::Doubtful,
        "pin" if before.last().is_some_and(|kind| is_listed(PIN_KINDS, kind)) || name == b"--pin" => Name::Password,
        "sid" if before.last().is_some_and(|kind| kind == "connect") => Name::Doubtful,
        "verifier" if before.last().is_some_and(|kind| is_listed("code oauth", kind)) => Name::Doubtful,
        "sig" | "signature" | "hmac" => Name::Parameter,
        _ if ["password", "passwd", "passphrase"]
            .iter()
            .any(|ending| last.ends_with(ending)) =>
        {
            Name::Password
        }
        "srcstorepass" | "deststorepass" | "srckeypass" | "destkeypass" => Name::Password,
        // Kubernetes names the object that holds the secret.
        "secret" if before.last().is_some_and(|kind| is_listed("pull tls", kind)) => Name::Doubtful,
        _ if last.ends_with("secret") => Name::Secret,
        _ => match (kind_of("token"), kind_of("key").or(kind_of("keys"))) {
            (Some(kind), _) | (_, Some(kind)) if is_listed(HARMLESS_KINDS, kind) => return None,
            (_, Some(kind)) if !is_constant && is_listed(LOOKUP_KINDS, kind) => return None,
            (Some(kind), _) if is_constant && !kind.is_empty() || is_listed(SECRET_TOKENS, kind) => Name::Secret,
            (_, Some(kind)) if is_listed(SECRET_KEYS, kind) && last.ends_with('y') => Name::Secret,
            (_, Some("")) if !is_constant => Name::Parameter,
            (Some(""), _) => Name::Token,
            (Some(_), _) => Name::Doubtful,
            (_, Some(_)) if matches!(last.as_str(), "key" | "keys") => Name::Doubtful,
            _ => return is_secret_within(&words).then_some(Name::Doubtful),
        },
    };
    let is_switch = before.first().is_some_and(|first| is_listed(SWITCHES, first));
    let is_decorated = words.len() < whole && !is_constant;
    Some(match named {
        Name::Password | Name::Secret | Name::Token if is_switch => Name::Doubtful,
        Name::Password | Name::Secret if is_decorated => Name::Login,
        Name::Token if is_decorated => Name::Doubtful,
        _ => named,
    })
}

/// For the text of a cell or of a field such as `name`, which may be a path or a few words.
pub(super) fn classify_label(label: &[u8]) -> Option<Name> {
    // The address of an entry in a store of secrets.
    if label.starts_with(b"https://") && holds(label, "/secrets/") {
        return Some(Name::Login);
    }
    let is_label_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b" _-./:".contains(byte);
    if label.len() > LONGEST_NAME || label.split(|&byte| byte == b' ').count() > MOST_LABEL_WORDS {
        return None;
    }
    // A type, as `AWS::SecretsManager::Secret` is.
    if holds(label, "::") {
        return None;
    }
    if !label.iter().all(is_label_byte) {
        return TRANSLATED
            .iter()
            .find(|(word, _)| label.ends_with(word.as_bytes()))
            .map(|&(_, name)| name);
    }
    classify(label).map(|name| if name == Name::Parameter { Name::Doubtful } else { name })
}

pub(super) fn of_two_words(first: impl AsRef<[u8]>, last: impl AsRef<[u8]>) -> Option<Name> {
    let is_pair = |(firsts, lasts, _): &&(&str, &str, Name)| is_listed(lasts, &last) && is_listed(firsts, &first);
    TWO_WORDS.iter().find(is_pair).map(|&(.., name)| name)
}

/// Parts the words that a name runs together, as `weatherapikey`, `dbpass` and `passwordprod` do.
fn part_last_word(words: &mut Vec<String>) {
    const SHORTEST_JOINED: usize = 4;
    const CORES: [&str; 6] = ["password", "passwd", "secret", "token", "key", "pwd"];
    const ENDINGS: [&str; 6] = ["key", "token", "pass", "pw", "phrase", "code"];
    let Some(mut word) = words.pop_if(|word| word.len() >= SHORTEST_JOINED) else {
        return;
    };
    let mut tail = Vec::new();
    for core in CORES {
        let Some(end) = (core.len()..word.len()).rfind(|&end| word.as_bytes()[..end].ends_with(core.as_bytes())) else {
            continue;
        };
        if is_listed(DECORATIONS, &word[end..]) {
            tail.push(word.split_off(end));
        }
    }
    if word.ends_with("pwd") && word.len() > "pwd".len() && word != "oldpwd" {
        tail.push(word.split_off(word.len() - "pwd".len()));
    }
    for ending in ENDINGS {
        let Some(stem) = word.strip_suffix(ending) else {
            continue;
        };
        let is_kind = |kind: &str| match ending {
            "key" => is_listed(SECRET_KEYS, kind),
            "token" => is_listed(SECRET_TOKENS, kind) && kind.len() > "id".len(),
            "pass" | "pw" => is_listed(ACCOUNTS, kind),
            _ => of_two_words(kind, ending).is_some(),
        };
        if let Some(start) = (0..stem.len()).find(|&start| is_kind(&stem[start..])) {
            tail.push(word.split_off(word.len() - ending.len()));
            tail.push(word.split_off(start));
            break;
        }
    }
    tail.push(word);
    words.extend(tail.into_iter().rev().filter(|word| !word.is_empty()));
}

pub(super) fn is_constant(name: &[u8]) -> bool {
    !name.iter().any(u8::is_ascii_lowercase)
}

/// As in `API_KEY_OPENAI`.
fn is_secret_within(words: &[String]) -> bool {
    let is_secret =
        |pair: &[String]| is_listed("password secret token apikey", &pair[0]) || pair[0] == "api" && pair[1] == "key";
    words.windows(2).any(is_secret) && words.last().is_some_and(|last| !is_listed(DESCRIPTORS, last))
}

/// Whether a random value under this name is an id, a digest or a public key.
pub(super) fn is_descriptor(name: &[u8]) -> bool {
    // As in `ChecksumSHA256`, where the algorithm follows.
    if each_word(name)
        .next()
        .is_some_and(|first| is_listed("checksum digest fingerprint", first))
        && classify(name).is_none()
    {
        return true;
    }
    let (kind, last) = each_word(name).fold((&b""[..], &b""[..]), |(_, kind), last| (kind, last));
    if last.eq_ignore_ascii_case(b"key") && is_listed(LOOKUP_KINDS, kind) {
        return !is_constant(name);
    }
    if is_listed("key keys token", last) {
        return is_listed(HARMLESS_KINDS, kind);
    }
    is_listed(
        DESCRIPTORS,
        if last.eq_ignore_ascii_case(b"value") {
            kind
        } else {
            last
        },
    )
}
