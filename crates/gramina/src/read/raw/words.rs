//! What words mean in logs. These are the habits of logging libraries, and of English messages.

use crate::data::templates::{LEVELS, is_outcome, is_participle};

/// How serious a line says that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Routine,
    Warning,
    Error,
}

impl Level {
    #[inline]
    pub fn of(word: &str) -> Option<Self> {
        match &*Lower::new(word) {
            b"info" | b"debug" | b"trace" | b"notice" | b"verbose" | b"fine" | b"information" => {
                Some(Self::Routine)
            }
            b"inf" | b"dbg" | b"trc" | b"note" => Some(Self::Routine),
            b"warn" | b"warning" | b"wrn" => Some(Self::Warning),
            b"error" | b"err" | b"fatal" | b"severe" | b"critical" | b"crit" | b"emerg" => {
                Some(Self::Error)
            }
            _ => None,
        }
    }

    /// The level that Android and glog write as one letter.
    pub fn of_letter(letter: &str) -> Option<Self> {
        match letter {
            "V" | "D" | "I" => Some(Self::Routine),
            "W" => Some(Self::Warning),
            "E" | "F" => Some(Self::Error),
            _ => None,
        }
    }

    /// What a template starts with. The same message means something else as an error.
    pub fn word(self) -> Option<&'static str> {
        match self {
            Self::Routine => None,
            Self::Warning => Some(LEVELS[0]),
            Self::Error => Some(LEVELS[1]),
        }
    }
}

/// No word in a list here is longer.
const MAX_LISTED_BYTES: usize = 20;

/// A short word in lower case, without an allocation. A word too long for any list here is empty.
struct Lower {
    bytes: [u8; MAX_LISTED_BYTES],
    length: usize,
}

impl Lower {
    #[inline]
    fn new(word: &str) -> Self {
        let mut bytes = [0; MAX_LISTED_BYTES];
        let length = if word.len() <= bytes.len() { word.len() } else { 0 };
        for (lower, byte) in bytes.iter_mut().zip(word.bytes()) {
            *lower = byte.to_ascii_lowercase();
        }
        Self { bytes, length }
    }
}

impl std::ops::Deref for Lower {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

/// Defines a test of whether a word is one of some others, in any letter case.
macro_rules! word_list {
    ($(#[$doc:meta])* $name:ident: $($word:literal)*) => {
        $(#[$doc])*
        #[inline]
        pub(super) fn $name(word: &str) -> bool {
            matches!(&*Lower::new(word), $($word)|*)
        }
    };
}

word_list! {
    /// Whether a word after a number belongs to it, so that 900 B and 3 KB are alike.
    is_unit: b"b" b"kb" b"mb" b"gb" b"tb" b"kib" b"mib" b"gib" b"ns" b"us" b"ms" b"s" b"sec" b"min"
}

word_list! {
    /// Whether the word after this one is the name of somebody or something, or a secret.
    is_owner: b"user" b"username" b"account" b"customer" b"member" b"tenant" b"host" b"hostname"
        b"name" b"named" b"file" b"email" b"password" b"secret" b"token" b"key" b"id"
}

word_list! {
    /// Whether the word after this one is a name or a secret, unless it is plainly none.
    precedes_name: b"user" b"username" b"password" b"passphrase" b"secret" b"token"
}

word_list! {
    /// Whether a word only holds a sentence together.
    is_small_word: b"is" b"was" b"has" b"does" b"did" b"can" b"cannot" b"for" b"from" b"with" b"to"
        b"of" b"in" b"on" b"at" b"by" b"and" b"or"
}

word_list! {
    /// Whether the word after this one is more often a value than a part of the message.
    is_preposition: b"for" b"by" b"from" b"as"
}

word_list! {
    /// Whether the value of this key says what has happened.
    is_outcome_key: b"event" b"action" b"op" b"operation" b"step" b"stage" b"phase" b"state"
        b"status" b"result" b"outcome" b"method"
}

word_list! {
    is_message_key: b"msg" b"message" b"log" b"body" b"@m" b"@mt" b"@message" b"fields.message" b"record.message"
}

word_list! {
    is_level_key: b"level" b"lvl" b"severity" b"levelname" b"loglevel" b"log.level" b"record.level.name" b"@l"
}

word_list! {
    is_time_key: b"time" b"ts" b"t" b"timestamp" b"@timestamp" b"@t" b"asctime" b"datetime" b"date" b"record.time.repr"
}

word_list! {
    /// Whether an id is one of these stand-ins for having none.
    is_absent: b"-" b"null" b"none" b"nil" b"n/a" b"undefined"
}

word_list! {
    /// Whether a word is one of the short verbs that are usual after `user` and its like.
    is_short_verb: b"logged" b"logging" b"signed" b"created" b"deleted" b"updated" b"added" b"removed" b"joined"
        b"changed" b"locked" b"unlocked" b"blocked" b"banned" b"denied" b"allowed" b"failed" b"expired" b"issued"
        b"revoked" b"renewed" b"verified" b"accepted" b"rejected" b"enabled" b"disabled" b"loaded" b"saved"
        b"fetched" b"opened" b"closed" b"started" b"stopped" b"viewed" b"clicked" b"placed" b"uploaded"
        b"invited" b"checked" b"missing" b"required" b"matched" b"granted" b"exists" b"left" b"paid"
}

word_list! {
    is_verb_of_people: b"logged" b"signed" b"joined" b"left" b"clicked" b"viewed" b"placed" b"uploaded" b"paid"
}

/// Whether a word that stands where a name may is none. Short words such as `ahmed` only look like verbs.
pub(super) fn is_no_name(word: &str) -> bool {
    const MAX_NAME_LIKE_VERB: usize = 8;
    let is_long = word.len() > MAX_NAME_LIKE_VERB;
    is_small_word(word)
        || is_short_verb(word)
        || (is_long && word.ends_with("tion"))
        || (is_outcome(word) && (is_long || !is_participle(word)))
}

pub(super) fn is_method(word: &str) -> bool {
    matches!(word, "GET" | "POST" | "PUT" | "DELETE" | "PATCH" | "HEAD" | "OPTIONS")
}

#[inline]
pub(super) fn is_calendar_word(word: &str) -> bool {
    matches!(word, "Mon" | "Tue" | "Wed" | "Thu" | "Fri" | "Sat" | "Sun" | "UTC" | "GMT")
        || matches!(word, "Jan" | "Feb" | "Mar" | "Apr" | "May" | "Jun")
        || matches!(word, "Jul" | "Aug" | "Sep" | "Oct" | "Nov" | "Dec")
}

/// Whether a word with a dot is the name of a host, and not of a class or an event.
pub(super) fn is_domain(word: &str) -> bool {
    let Some((rest, top)) = word.rsplit_once('.') else { return false };
    let is_country = top.len() == 2 && rest.contains('.') && top != "ok";
    is_country || matches!(top, "com" | "net" | "org" | "edu" | "gov" | "io" | "local" | "internal")
}
