//! What the strings of each `format` are drawn from. A pattern here gives only some of them.

const DATE: &str = r"(20[0-3]\d|19[7-9]\d|[1-9]\d{3})-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])";
const TIME: &str = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,9})?(Z|[+-](0\d|1[0-3]):(00|30|45))";
const OCTET: &str = r"(\d|[1-9]\d|1\d\d|2[0-4]\d|25[0-5])";
const HEX: &str = "[0-9a-f]";
/// Under a name that RFC 2606 reserves, so that a target which looks it up reaches no one.
const HOST: &str = r"([a-z][a-z0-9]{0,9}\.){1,3}invalid";
const WORD: &str = "([a-zA-Z0-9_~.-]|%[2-7][0-9A-E]){1,12}";
const POINTER: &str = "(/([a-z0-9]|~0|~1){0,8}){0,5}";

/// `None` for a name that no draft defines.
pub(super) fn pattern(format: &str) -> Option<String> {
    let path = format!(r"(/{WORD}){{0,4}}(\?{WORD}={WORD})?(#{WORD})?");
    let uri =
        format!(r"(https?|ftp)://({WORD}@)?{HOST}(:[1-9]\d{{0,3}})?{path}|urn:[a-z]{{2,8}}:{WORD}");
    Some(match format {
        "date" => DATE.to_owned(),
        "time" => TIME.to_owned(),
        "date-time" => format!("{DATE}T{TIME}"),
        "duration" => {
            r"P(\d{1,3}W|\d{1,3}Y(\d\d?M(\d\d?D)?)?|(\d\d?D)?T\d\d?H(\d\d?M(\d\d?S)?)?)".to_owned()
        }
        "email" | "idn-email" => format!(r"[a-z0-9]{{1,8}}([.+][a-z0-9]{{1,8}})?@{HOST}"),
        "hostname" | "idn-hostname" => HOST.to_owned(),
        // From the loopback's range and that for documentation, for the same reason.
        "ipv4" => format!(r"127(\.{OCTET}){{3}}|192\.0\.2\.{OCTET}"),
        "ipv6" => format!("::1|2001:db8((:{HEX}{{1,4}}){{6}}|:(:{HEX}{{1,4}}){{1,4}})"),
        "uri" | "iri" => uri,
        "uri-reference" | "iri-reference" => format!("{path}|{uri}"),
        "uri-template" => format!(
            r"(https://{HOST})?(/[a-z]{{1,8}}|\{{[+#./;?&]?[a-z]{{1,8}}(\*|:[1-9])?\}}){{1,4}}"
        ),
        "uuid" => format!("{HEX}{{8}}-{HEX}{{4}}-[1-5]{HEX}{{3}}-[89ab]{HEX}{{3}}-{HEX}{{12}}"),
        "json-pointer" => POINTER.to_owned(),
        "relative-json-pointer" => format!(r"\d({POINTER}|#)"),
        "regex" => {
            r"\^?(([a-z.]|\\d|\[a-z\]|\([a-z]\|[a-z]\))([*+?]|\{1,[1-9]\})?){1,6}\$?".to_owned()
        }
        _ => return None,
    })
}
