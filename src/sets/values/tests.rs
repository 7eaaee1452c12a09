use super::ValueType::*;
use super::*;

fn typed(name: &str, cells: &str) -> Option<ValueType> {
    value_type(name, cells.split('|')).map(|typing| typing.value_type)
}

#[test]
fn spelling_alone_gives_the_type() {
    let cases = [
        (Integer, "4|-17|1,204|1 000 000|n/a|(35)"),
        (Decimal, "4|0.5|1.204,75|2e-3|.25"),
        (Percentage, "4%|12.5 %|-0,3%"),
        (Money, "$4|1.204,00 €|USD 12|£3.2m|-$5.10"),
        (Quantity, "4 kg|12.5cm|3 ft 2 in"),
        (Date, "2024-03-01|1/2/24|31.12.1999|March 3rd, 2020|Tue, 4 Oct 2022 10:00|2020-03-07T14:05:52Z|2024年3月1日"),
        (Date, "20240301|19991231"),
        (Time, "09:30|7:05 pm|23:59:10|9am"),
        (Duration, "PT1H5M|90 min|1h 30m"),
        (Year, "1999|2004|1871"),
        (Boolean, "Yes|no|YES"),
        (Email, "jo@fenn.example|Al <al.moss@mail.example>"),
        (Url, "https://fenn.example/a?b=1|www.moss.example|fenn.com"),
        (Phone, "+44 20 7946 0018|(555) 010-4477|555.010.9921|020 7946 0999"),
        (PostalCode, "ZZ1 4AB|K1A 0B1|12345-6789"),
        (StreetAddress, "12 Mill Lane|Lindenstraße 4|7 rue des Prés, Varn"),
        (Coordinates, "51.507, -0.128|40.713, −74.006|48°51′N 2°21′E"),
        (Identifier, "AB-1042|AB-1043|C77X"),
        (Identifier, "007|0420|0013"),
        (Identifier, "978-0-00-000000-2|978-1-11-111111-3"),
        (Identifier, "9.78031e+12|ISBN: 9780000000002|4006381333931"),
        (Url, "/img/a.png|files/b.pdf"),
        (PostalCode, "12345|54321-1234"),
        (Category, "Tools > Saws|Garden > Seeds"),
        (CurrencyCode, "EUR; EUR|JPY"),
        (CountryCode, "DE|FR|JP|BR"),
        (PersonName, "Dr Jo Fenn|A. Moss|Kit Varn"),
        (Organisation, "Fenn Ltd|Moss & Sons|Varn"),
        (Category, "open|closed|open|open|closed"),
        (FreeText, "The parcel came late and the box was badly torn.|It works, but the lid is loose."),
    ];
    for (expected, cells) in cases {
        assert_eq!(typed("", cells), Some(expected), "{cells}");
        assert!(cells.split('|').all(|cell| is_placeholder(cell) || expected.fits(cell)), "{cells}");
    }
}

#[test]
fn the_name_settles_bare_numbers_and_never_overrules_the_cells() {
    let cases = [
        ("zipCode", "10115|80331", PostalCode),
        ("staff", "10115|80331", Integer),
        ("customer_id", "1|2|3", Identifier),
        ("Price", "4|12.5", Money),
        ("count", "1999|2004", Integer),
        ("opened", "43831|45292", Date),
        ("created_at", "43831|45292", Date),
        ("opened", "12|43831", Integer),
        ("total opened", "43831|45292", Integer),
        ("lat", "51.5|-3.25", Coordinates),
        ("longitude", "−89.23|(95.01)|104.56-", Coordinates),
        ("country", "USA|USA|USA|USA|USA|USA|USA|USA|USA.|ＵＳＡ", CountryCode),
        ("mobile", "07700900123|07700900456", Phone),
        ("length", "3:45|4:10", Duration),
        ("is_open", "0|1|1", Boolean),
        ("Last name", "Fenn|Moss", PersonName),
        ("phone", "jo@fenn.example|al@moss.example", Email),
    ];
    for (name, cells, expected) in cases {
        assert_eq!(typed(name, cells), Some(expected), "{name}");
    }
}

#[test]
fn names_and_blanks_have_no_type() {
    for cells in ["Peru|Chad|Fiji", "| |-", "CA|NY|TX|WA|OH", "The Long Walk Home|Seven Winters"] {
        assert_eq!(typed("", cells), None, "{cells}");
    }
}
