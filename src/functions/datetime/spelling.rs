//! How Spark names a column that is arithmetic on dates, timestamps or intervals.

use firesteel_types::DataType as T;
use firesteel_types::DayTimeField::Day;

use super::arithmetic::is_exchanged;

/// The name of `left operator right`, from each side's spelling and type, if it is not the usual.
pub fn spell_arithmetic(operator: &str, left: (&str, &T), right: (&str, &T)) -> Option<String> {
    let exchanged = is_exchanged(operator, left.1, right.1);
    let ((left, left_type), (right, right_type)) =
        if exchanged { (right, left) } else { (left, right) };
    Some(match (left_type, operator, right_type) {
        (T::CalendarInterval, "*", _) => format!("multiply_interval({left}, {right})"),
        (T::CalendarInterval, "/", _) => format!("divide_interval({left}, {right})"),
        (_, "*", _) if exchanged => format!("({left} * {right})"),
        (T::Date, "+", T::DayTimeInterval(Day, Day)) => {
            format!("date_add({left}, extractansiintervaldays({right}))")
        }
        (T::Date, "-", T::DayTimeInterval(Day, Day)) => {
            format!("date_add({left}, (- extractansiintervaldays({right})))")
        }
        (T::Date, "+", days) if days.is_integral() => format!("date_add({left}, {right})"),
        (T::Date, "-", days) if days.is_integral() => format!("date_sub({left}, {right})"),
        (T::Date | T::Time(_) | T::Timestamp | T::TimestampNtz, "+", T::Null)
        | (T::Time(_), "-", T::String | T::Null)
        | (_, "-", T::Time(_)) => {
            format!("{left} {operator} {right}")
        }
        (T::Date | T::Time(_) | T::Timestamp | T::TimestampNtz | T::String, "+" | "-", _)
            if right_type.is_interval() =>
        {
            format!("{left} {operator} {right}")
        }
        _ => return None,
    })
}
