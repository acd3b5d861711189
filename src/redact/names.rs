//! What a name says about its value.

use super::randomness::{is_listed, words};

/// Every name that [`classify`] accepts holds one of these.
pub(super) const HINTS: &str = "pass pwd _pw bindpw rootpw secret token key auth bearer cookie cred sig hmac _verifier sess \
    .sid _pat psk jwt salt pepper senha";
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
    ("contraseña", Name::Doubtful),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Name {
    /// People choose these, so even words count.
    Password,
    Secret,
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
const DECORATIONS: &str =
    "value val base b hex data string str raw plain text prod production dev staging live old new v";
const SECRET_KEYS: &str = "api secret private priv access auth signing sign encryption encrypt decryption master license \
    licence app application account client consumer subscription hmac jwt aes admin deploy shared service role webhook";
const SECRET_TOKENS: &str = "access refresh auth api bearer id session bot oauth secret private security personal deploy \
    admin app client user service github gh gitlab npm slack vault registry";
/// Keys and tokens that open nothing.
const HARMLESS_KINDS: &str = "public pub publishable site host cache idempotency primary foreign sort partition range row \
    object call request dedupe dedup lookup hash group lock restore index unique map item node entry record query task \
    job workspace project content file storage state page next continuation pagination sync cancel cancellation resume \
    socket recv parent gpg eos bos pad unk start stop";
/// In code these keys look something up. As a setting, such as `AZURE_BLOB_KEY`, or as a token, they open it.
const LOOKUP_KINDS: &str = "blob build artifact shard message correlation routing trace span";
/// First words of names that hold a choice or a limit, as `ALLOW_EMPTY_PASSWORD` does.
const SWITCHES: &str = "has is use allow require show hide disable skip max min";
/// Last words of names whose values identify or describe, however random they look.
const DESCRIPTORS: &str = "id ids uid uuid guid hash hashes digest checksum sum integrity sha md etag fingerprint \
    thumbprint nonce cursor signature sig rev revision commit version ref name names path file dir url uri address \
    type prefix boundary cid mappings certificate cert pubkey challenge state trace ray json yaml js ts py rs \
    kid marker verification gclid fbclid";

pub(super) fn classify(name: &[u8]) -> Option<Name> {
    // Half the lines of a test log hold it.
    if name.eq_ignore_ascii_case(b"passed") {
        return None;
    }
    // A Java property.
    let name = name.strip_prefix(b"-D").unwrap_or(name);
    let mut words = words(name);
    let is_constant = is_constant(name);
    let whole = words.len();
    while words.len() > 1 && words.last().is_some_and(|word| is_listed(DECORATIONS, word)) {
        words.pop();
    }
    let (last, before) = words.split_last()?;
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
                .is_some_and(|kind| is_constant || is_listed("db user admin smtp root", kind)) =>
        {
            Name::Password
        }
        "pwd" | "passcode" | "requirepass" | "masterauth" | "storepass" | "keypass" | "sshpass" | "psk" | "bindpw"
        | "rootpw" => Name::Password,
        "pass" | "pw" | "auth" | "credential" | "credentials" | "creds" | "jwt" | "salt" | "secrets" | "tokens"
        | "passwords" | "sessionid" | "jsessionid" | "phpsessid" | "bearer" | "pepper" | "passwort" | "passe"
        | "senha" => Name::Doubtful,
        "pat" if is_constant || before.last().is_some_and(|kind| is_listed(SECRET_TOKENS, kind)) => Name::Doubtful,
        "sid" if before.last().is_some_and(|kind| kind == "connect") => Name::Doubtful,
        "verifier" if before.last().is_some_and(|kind| is_listed("code oauth", kind)) => Name::Doubtful,
        "sig" | "signature" | "hmac" => Name::Parameter,
        _ if ["password", "passwd", "passphrase"]
            .iter()
            .any(|ending| last.ends_with(ending)) =>
        {
            Name::Password
        }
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
    let is_weakened = matches!(named, Name::Password | Name::Secret | Name::Token)
        && (words.len() < whole && !is_constant || before.first().is_some_and(|first| is_listed(SWITCHES, first)));
    Some(if is_weakened { Name::Doubtful } else { named })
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
    match words(name).as_slice() {
        [.., kind, last] if last == "key" && is_listed(LOOKUP_KINDS, kind) => !is_constant(name),
        [.., kind, last] if last == "key" || last == "token" => is_listed(HARMLESS_KINDS, kind),
        [.., kind, last] if last == "value" => is_listed(DESCRIPTORS, kind),
        [.., last] => is_listed(DESCRIPTORS, last),
        [] => false,
    }
}
