use retake_core::cassette::chain::seal;
use retake_core::cassette::lines::Lines;
use retake_core::json::Object;

/// No mutation survives the hashes, so they are put right to let it reach the rules behind them.
pub fn rechained(bytes: &[u8]) -> String {
    let (mut text, mut previous) = (String::new(), None);
    for line in Lines::of(bytes).flatten() {
        let Ok(document) = line.parse() else { continue };
        let sealed = seal(Object::of(document.root()), previous);
        text.extend([&sealed.text, "\n"]);
        previous = Some(sealed.hash);
    }
    text
}
