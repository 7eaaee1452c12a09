//! What a column's name says about its values. A hint only settles what the cells leave open.

use super::{ValueType, listed};
use crate::text::{fold, words};

const HINTS: [(ValueType, &str); 18] = [
    (ValueType::PostalCode, "zip zipcode postcode postal postalcode plz cep pincode"),
    (ValueType::Phone, "phone telephone tel mobile fax cell telefon telefono phonenumber"),
    (ValueType::Coordinates, "lat latitude lon lng longitude long coordinates"),
    (ValueType::CountryCode, "country nation nationality iso iso2 iso3"),
    (ValueType::Percentage, "percent percentage pct"),
    (
        ValueType::Money,
        "price cost salary revenue amount fee balance wage income budget gross profit usd eur gbp preis prix precio",
    ),
    (ValueType::Year, "year yr jahr annee ano founded established built"),
    (
        ValueType::Date,
        "date dob day datum fecha birthday opened closed created updated modified started ended issued \
         joined hired released published expires expiry deadline",
    ),
    (ValueType::Duration, "duration length runtime elapsed"),
    (ValueType::Boolean, "is has active enabled flag"),
    (ValueType::Identifier, "id uuid guid code key sku isbn issn ean upc gtin ref reference serial ssn iban vin doi"),
    (
        ValueType::Integer,
        "count quantity qty total population pop score points votes rank age size units weight height elevation",
    ),
    (ValueType::StreetAddress, "address street addr adresse strasse direccion"),
    (
        ValueType::Organisation,
        "company organisation organization employer vendor supplier manufacturer firm publisher affiliation business firma",
    ),
    (
        ValueType::PersonName,
        "surname forename firstname lastname fullname person author contact employee manager owner student patient director",
    ),
    (ValueType::Category, "category type status kind gender sex genre level tier segment department"),
    (ValueType::FreeText, "description comment note remark text abstract summary review message body"),
    (ValueType::Time, "time"),
];

/// The folded words of a column's name, split at case changes too. A numbered column has none.
pub fn header_words(name: &str) -> Vec<String> {
    if name.strip_prefix("column ").is_some_and(|number| number.parse::<usize>().is_ok()) {
        return Vec::new();
    }
    let mut spaced = String::new();
    for letter in name.chars().take(200) {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let folded = fold(&spaced);
    words(&folded).map(|range| folded[range].to_owned()).collect()
}

pub(super) struct Hints {
    pub has_name: bool,
    types: Vec<ValueType>,
}

impl Hints {
    pub fn of(name: &str) -> Self {
        let words = header_words(name);
        let has = |list: &str| words.iter().any(|word| listed(list, word) || listed(list, word.trim_end_matches('s')));
        let mut types: Vec<ValueType> = HINTS.iter().filter(|(_, list)| has(list)).map(|&(kind, _)| kind).collect();
        if name.contains('%') {
            types.push(ValueType::Percentage);
        }
        if name.contains(['$', '€', '£']) {
            types.push(ValueType::Money);
        }
        if has("name") && has("first last given family middle full") {
            types.push(ValueType::PersonName);
        }
        if words.last().is_some_and(|last| last == "id") {
            types = vec![ValueType::Identifier];
        }
        Self { has_name: !words.is_empty(), types }
    }

    pub fn says(&self, kind: ValueType) -> bool {
        self.types.contains(&kind)
    }
}
