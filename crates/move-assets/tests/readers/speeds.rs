use move_assets::{AssetError, Column, Headers, parse_speed_table};
use move_core::{Attitude, Attributes, Breakdown, Gait, Modifier, SpeedTable, SpeedType, State, Terms};

use crate::{assert_refused, saved_forms};

const HEADER: &str = "id,attitude,state,speed type,A,B,C,D,E,lock,acc,dec";
const RULES: &str = "10,ride,gallop,combat,1,2,3,-5000,5,6,7,800\n10,,,,,,,,,,0,\n";

fn parse(text: impl AsRef<[u8]>) -> Result<SpeedTable, AssetError> {
    parse_speed_table(text.as_ref(), &Headers::default())
}

fn expected() -> SpeedTable {
    let gait = Gait { attitude: Attitude::Ride, state: State::Gallop, speed_type: SpeedType::Combat };
    let (mut full, mut bare) =
        (Modifier::adding(Terms { a: 1, b: 2, c: 3, d: -5000, e: 5 }).only(gait), Modifier::default());
    (full.lock, full.acc, full.dec, bare.acc) = (6, Some(7), Some(800), Some(0));
    let mut table = SpeedTable::new();
    table.add_row(10, full).and_then(|()| table.add_row(10, bare)).unwrap();
    table
}

#[test]
fn a_table_reads_the_same_however_it_is_saved() {
    let clean = format!("{HEADER}\n{RULES}");
    for text in [
        clean.replace(',', ";"),
        clean.replace(',', "\t"),
        format!("sep=|\n{}", clean.replace(',', "|")),
        clean.to_uppercase().replace("SPEED TYPE", "Speed_Type"),
        clean.replace(',', " ,\u{a0} "),
        clean.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\", \""))).collect(),
        format!("\"Speeds\" of mounts; draft, 2\n,,,\n\n{HEADER}\n,,,,\n\n# Horses\n{RULES}{HEADER}\n"),
        format!("why,{HEADER},,who\n\"a \"\"fast\"\",\nhorse\",{}only a comment", RULES.replacen('\n', ",,Zoë\n,", 1)),
        format!("{HEADER}\n{}", RULES.replace('\n', ",\n")),
        clean.replace("ride,gallop,combat", "2,3.0,１").replace("800", "-800"),
        clean.replace("0,\n", "0\n"),
        clean.replace("ride,gallop,combat", "骑马,疾跑,战斗").replace(",2,3,-5000", ",0.02%,3,−50 ％"),
        format!("编号,姿态,状态,速度类型,A,B,C,D,E,锁定,加速度,减速度,备注\n{RULES}"),
        format!("{HEADER},状态\n{}", RULES.replace(",,", ",-,").replace(",,", ",—,")),
        format!("编号,姿态,状态\nint,string\n{HEADER}\nint32,string\nc,c,c,c,c\n,,,,cm/s,万分比,,1/10000\n{RULES}"),
        format!("##var,{HEADER}\n##type,int\n##,编号,姿态\n##,10,,,,9\n,{}##,10,,,,9", RULES.replacen('\n', "\n,", 1)),
    ] {
        for bytes in saved_forms(&text) {
            assert_eq!(parse(bytes), Ok(expected()), "{text}");
        }
    }
}

#[test]
fn chinese_headers_are_read_through_a_mapping() {
    let text = format!("速度表\n{},备注\n{RULES}", HEADER.replace("id,attitude", "主键,体态"));
    let headers = Headers::default().with("主键", Column::Id).with("体态", "Attitude".parse().unwrap());
    for bytes in saved_forms(&text).into_iter().chain([encoding_rs::GB18030.encode(&text).0.into()]) {
        assert_eq!(parse_speed_table(&bytes, &headers), Ok(expected()));
    }
    assert_refused(
        parse(&text),
        "row 2, column 1 (\"主键\"): this header is unknown, and the table has no id, attitude",
    );
}

#[test]
fn a_comment_in_another_encoding_swallows_no_cell() {
    assert_eq!(parse(b"note,id,D\ncaf\xe9,20,-5000\n").unwrap().rows(20).unwrap(), [Modifier::percent(-50)]);
    let notes =
        [(encoding_rs::WINDOWS_1252, ["gelé", "é", "50 €"]), (encoding_rs::GB18030, ["冰冻", "東方", "一億減速"])];
    for (encoding, notes) in notes {
        for note in notes {
            let table = parse(encoding.encode(&format!("id|note|D|A\n20|{note}|-5000|\n")).0);
            assert_eq!(table.unwrap().rows(20).unwrap(), [Modifier::percent(-50)], "{note}");
        }
    }
    // In Windows-1252 these bytes are a dash and a bar.
    assert_refused(
        parse(encoding_rs::GB18030.encode("id|note|D|A\n20|東|-5000|\n").0),
        "row 2: the row is not as wide",
    );
}

#[test]
fn one_chinese_letter_in_gb18030_is_enough() {
    let table = parse(encoding_rs::GB18030.encode("id,state,D\n20,跑,-5000").0).unwrap();
    assert_eq!(table.rows(20).unwrap(), [Modifier::percent(-50).only(State::Run)]);
}

#[test]
fn numbers_are_read_as_spreadsheets_format_them_unless_ambiguous() {
    let d = |separator: char, text: &str| {
        parse(format!("id{separator}D\n1{separator}{text}")).map(|table| table.rows(1).unwrap()[0].terms.d)
    };
    for text in [
        "-5000.0",
        "-5000,00",
        "−5 000",
        "－５０００",
        "(5000)",
        "-5'000",
        "-5.000,00",
        "-5,000.00",
        "'-5000",
        "-5E+03",
        "-50%",
        "(50,0 %)",
    ] {
        assert_eq!(d(';', text), Ok(-5000), "{text}");
    }
    assert_eq!([d(',', "\"-5,000\""), d(';', "+1.000.000"), d(';', "3,50E+02")], [Ok(-5000), Ok(1_000_000), Ok(350)]);
    for (separator, text, cause) in [
        (';', "5,000", "may have a fraction"),
        (',', "1.500", "may have a fraction"),
        (';', "0.500", "is not a whole number"),
        (';', "1,5", "is not a whole number"),
        (';', "1.25E+01", "is not a whole number"),
        (';', "0.125%", "is not a percentage"),
        (';', "1,500%", "is not a percentage"),
        (';', "-%", "is not a percentage"),
        (';', "2147483648", "is out of range"),
    ] {
        assert_refused(d(separator, text), &format!("row 2, column 2 (\"D\"): \"{text}\" {cause}"));
    }
}

#[test]
fn faults_name_their_row_and_column() {
    for (text, message) in [
        ("Title\n\nid,state\n\n1,fly", "row 5, column 2 (\"state\"): \"fly\" is not one of stop (0), walk (1)"),
        ("id,A,note\n1,1,\"two\nlines\"\n,5", "row 3, column 1 (\"id\"): the row has values but no id"),
        ("id,A\n#REF!,5", "row 2, column 1 (\"id\"): \"#REF!\" is not a whole number"),
        ("id,A\n1,50%", "row 2, column 2 (\"A\"): \"50%\" is not a whole number"),
        ("id,D\nint,%\n1,-20", "row 3, column 2 (\"D\"): \"-20\" is under the unit %"),
        ("id,state\nslow,run", "row 2, column 1 (\"id\"): \"slow\" is not a whole number"),
        ("id,A\n1,1\nint,int", "row 3, column 1 (\"id\"): \"int\" is not a whole number"),
        ("id,acc\n1,-5", "row 2, column 2 (\"acc\"): \"-5\" is out of range"),
        ("id,A,a\n", "row 1, column 3 (\"a\"): column 2 is already the A column"),
        ("id,A,atitude\n", "row 1, column 3 (\"atitude\"): this header is unknown"),
        ("A,B\n", "row 1: the header has no id column"),
        ("id,A\n1,1,500", "row 2, column 3: \"500\" is beyond the header's 2 columns"),
        ("id,D,E\n1000,5,\n2000,-5,000,", "row 3, column 2: the row has more cells than the header; if -5,000 is"),
        ("id,A,note\n1,1,\"open\n2,2,\n", "row 2, column 3: a quote opens here and is not closed"),
        ("id,A,note\n1,1,\"open\n2,2,\"shut\"\n", "row 2, column 3: a quote opens here and is not closed"),
        ("id,A\n1,1\nid,A,B\n2,2,2", "row 3: this header differs from the one in row 1"),
        ("1,2,3\n", "none of the first 100 rows is a header"),
        ("PK\x03\x04", "this is a workbook"),
        (&format!("id,A\n{}", "1,1\n".repeat(65)), "row 66, column 1 (\"id\"): id 1 has more than 64 rows"),
    ] {
        assert_refused(parse(text), message);
    }
}

#[test]
fn the_example_table_gives_its_stated_speeds() {
    let table = parse(include_bytes!("../../examples/speeds.csv")).unwrap();
    let (run, ride) = (Gait::default(), Gait::default().with(Attitude::Ride));
    for (id, gait, speed) in [
        (1, run, 600),
        (1, run.with(State::Walk), 250),
        (1, run.with(State::Sprint), 800),
        (1, run.with(Attitude::Swim), 400),
        (1, run.with(SpeedType::Combat), 480),
        (10, ride, 900),
        (10, ride.with(State::Gallop), 1200),
        (11, run.with(Attitude::Vehicle), 500),
        (20, run, 300),
        (21, run, 780),
        (22, ride, 300),
    ] {
        assert_eq!(Breakdown::of(Attributes::from_speed(600), table.rows(id).unwrap(), gait).speed, Some(speed));
    }
}
