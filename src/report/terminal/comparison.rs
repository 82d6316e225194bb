//! Several runs as a table, above the report on one of them.

use unicode_width::UnicodeWidthStr;

use super::{Color, Screen};
use crate::report::Comparison;
use crate::report::comparison::MAX_COLUMNS;

impl Screen<'_> {
    pub(super) fn comparison(&mut self, comparison: &Comparison) {
        let mut columns = MAX_COLUMNS;
        let mut lines = self.table(comparison, columns);
        while columns > 1 && lines.iter().any(|line| line.width() > self.style.width) {
            columns -= 1;
            lines = self.table(comparison, columns);
        }
        for (nth, line) in lines.iter().enumerate() {
            self.out += &self.paint(line, (nth == 0).then(|| Color::Blue.on_default().bold()));
            self.out.push('\n');
        }
        self.out.push('\n');
        comparison.sentences(columns).iter().for_each(|sentence| self.line("- ", sentence, None));
        if let Some(lead) = comparison.lead() {
            self.out.push('\n');
            self.line("", &lead, None);
            self.report(&comparison.report);
        }
    }

    fn table(&mut self, comparison: &Comparison, columns: usize) -> Vec<String> {
        let (table, lang) = (comparison.table(columns), self.style.lang);
        table.iter().flatten().for_each(|cell| self.mask.learn(cell.get(lang)));
        let rows: Vec<Vec<String>> = table
            .iter()
            .map(|row| row.iter().map(|cell| self.mask.apply(cell.get(lang))).collect())
            .collect();
        let widths: Vec<usize> = (0..rows[0].len())
            .map(|nth| rows.iter().map(|row| row[nth].width()).max().unwrap_or(0))
            .collect();
        let pad = |(cell, width): (&String, &usize)| {
            format!("{cell}{}  ", " ".repeat(width - cell.width()))
        };
        let line = |row: &Vec<String>| {
            row.iter().zip(&widths).map(pad).collect::<String>().trim_end().to_owned()
        };
        rows.iter().map(line).collect()
    }
}
