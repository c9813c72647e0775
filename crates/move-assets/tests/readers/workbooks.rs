use std::io::{Cursor, Write};

use move_assets::{AssetError, AssetErrorKind, Headers, parse_speed_table};
use move_core::{Modifier, SpeedTable, State};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::assert_refused;

/// A cell's style is its place here.
const FORMATS: &str = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0%;[Red]-0.0%"/>
    <numFmt numFmtId="165" formatCode="0&quot;%&quot;"/><numFmt numFmtId="166" formatCode="0_%"/></numFmts><cellXfs><xf numFmtId="0"/>
    <xf numFmtId="9"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/><xf numFmtId="14"/></cellXfs></styleSheet>"#;

/// Rows are lines, and cells are parted by bars. One that starts with `<` is its own XML.
fn sheet(rows: &str, more: &str) -> String {
    let cell = |text: &str| match text {
        "" => "<c/>".to_owned(),
        _ if text.starts_with('<') => text.to_owned(),
        _ if text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        _ => format!("<c t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    let rows: String =
        rows.lines().map(|row| format!("<row>{}</row>", row.split('|').map(cell).collect::<String>())).collect();
    format!("<worksheet><sheetData>{rows}</sheetData>{more}</worksheet>")
}

/// Each sheet is the attributes of its entry, and its XML.
fn workbook(sheets: &[(&str, String)]) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let each = |line: &dyn Fn(usize, &str) -> String| {
        sheets.iter().enumerate().map(|(n, it)| line(n, it.0)).collect::<String>()
    };
    let link =
        |id: &str, kind, target: &str| format!("<Relationship Id='{id}' Type='{KINDS}/{kind}' Target='{target}'/>");
    let links = each(&|n, _| link(&format!("s{n}"), "worksheet", &format!("worksheets/{n}.xml")));
    let entries = each(&|n, attributes| format!("<sheet {attributes} r:id='s{n}'/>"));
    let mut parts = vec![
        (
            "_rels/.rels".to_owned(),
            format!("<Relationships>{}</Relationships>", link("w", "officeDocument", "xl/workbook.xml")),
        ),
        ("xl/workbook.xml".to_owned(), format!("<workbook xmlns:r='{KINDS}'><sheets>{entries}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels".to_owned(), format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml".to_owned(), FORMATS.to_owned()),
    ];
    parts.extend(sheets.iter().enumerate().map(|(n, (_, xml))| (format!("xl/worksheets/{n}.xml"), xml.clone())));
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        writer.start_file(name, SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored)).unwrap();
        writer.write_all(xml.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn parse(rows: &str, more: &str) -> Result<SpeedTable, AssetError> {
    parse_speed_table(&workbook(&[("name='buffs'", sheet(rows, more))]), &Headers::default())
}

#[test]
fn a_cell_counts_as_what_it_shows() {
    let d = |cell: &str| parse(&format!("id|D\n1|{cell}"), "").map(|table| table.rows(1).unwrap()[0].terms.d);
    for (cell, expected) in [
        ("<c s='1'><v>1</v></c>", 10_000),
        ("<c s='2'><v>-0.07000000000000001</v></c>", -700),
        ("<c s='3'><v>20</v></c>", 2000),
        ("<c s='4'><v>20</v></c>", 20),
        ("<c><f>A1*3</f><v>299.99999999999994</v></c>", 300),
        ("<c t='str'><f>IF(A1,1,\"\")</f><v></v></c>", 0),
        ("-20%", -2000),
    ] {
        assert_eq!(d(cell), Ok(expected), "{cell}");
    }
    for (cell, shown) in [
        ("0.2", "\"0.2\" is not"),
        ("<c s='5'><v>45000</v></c>", "\"a date or a time\""),
        ("<c><f>A1*3</f><v></v></c>", "\"a formula with no saved result\""),
        ("<c t='e'><v>#REF!</v></c>", "\"#REF!\""),
    ] {
        assert_refused(d(cell), &format!("sheet \"buffs\": row 2, column 2 (\"D\"): {shown}"));
    }
    assert_refused(parse("id|A\n1|<c s='1'><v>1</v></c>", ""), "sheet \"buffs\": row 2, column 2 (\"A\"): \"100%\"");
}

#[test]
fn a_merged_cell_counts_in_each_of_its_rows() {
    let merged = "<mergeCells><mergeCell ref='A2:A3'/><mergeCell ref='B2:B3'/></mergeCells>";
    let table = parse("id|state|D||\n1|run|1000\n||2000|||a note in the margin", merged).unwrap();
    assert_eq!(table.rows(1).unwrap(), [10, 20].map(|percent| Modifier::percent(percent).only(State::Run)));
}

#[test]
fn the_sheet_with_the_header_is_read_unless_that_is_in_doubt() {
    let table = |id| sheet(&format!("id|D\n{id}|5"), "");
    let mut sheets = vec![
        ("name='about'", sheet("Speeds are further on", "")),
        ("name='quests'", sheet("id|state|reward\n1|open|5", "")),
        ("name='old' state='hidden'", table(2)),
        ("name='buffs'", table(3)),
    ];
    let ids =
        |sheets: &[_], headers| parse_speed_table(&workbook(sheets), &headers).map(|it| it.ids().collect::<Vec<_>>());
    assert_eq!(ids(&sheets, Headers::default()), Ok(vec![3]));
    assert_refused(ids(&sheets[..1], Headers::default()), "none of the first 100 rows is a header");
    sheets.push(("name='mounts'", table(4)));
    assert_refused(ids(&sheets, Headers::default()), "the sheets \"buffs\", \"mounts\" each have a header");
    assert_eq!(ids(&sheets, Headers::default().on_sheet("Mounts")), Ok(vec![4]));
    assert_refused(
        ids(&sheets, Headers::default().on_sheet("pets")),
        "there is no sheet \"pets\"; there are \"about\"",
    );
}

#[test]
fn a_workbook_that_is_too_large_inside_is_refused() {
    let mut bomb = workbook(&[("name='a'", sheet("id|D", ""))]);
    let entry = bomb.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    bomb[entry + 24..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_refused(parse_speed_table(&bomb, &Headers::default()), "unpacked, the workbook is over 256 MiB");

    let sparse: String = (2..3000).map(|row| format!("\n<c r='XFD{row}'><v>1</v></c>")).collect();
    assert_eq!(parse(&format!("id|D{sparse}"), "").unwrap_err().kind(), AssetErrorKind::Limit);
}
