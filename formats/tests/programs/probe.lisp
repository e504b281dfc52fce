;;; Evaluates the forms of a generated program one by one, and prints the tally. A statement is a
;;; form at the top level, and it raises if any error is signalled inside it, caught or not.

(defpackage :probe (:use :common-lisp))
(in-package :probe)

(defvar *written* 0)
(defvar *raised* '())
(defvar *undefined* '())

(defun note (condition)
  (format *error-output* "~&form ~D: ~A~%" *written* (type-of condition))
  (pushnew *written* *raised*)
  (when (typep condition '(or unbound-variable undefined-function))
    (pushnew *written* *undefined*)))

(shadow 'handler-case :cl-user)
(defmacro cl-user::handler-case (form &rest clauses)
  `(handler-case (handler-bind ((error #'note)) ,form) ,@clauses))

(defun is-prelude (form)
  (and (consp form)
       (consp (cdr form))
       (or (member (cadr form) '(*print-circle* cl-user::*fuel* cl-user::spent cl-user::clip
                                 cl-user::stretchy cl-user::s0 cl-user::c0))
           (and (eq (car form) 'defmethod) (equal (caddr form) '(cl-user::object))))))

(with-open-file (program (first ext:*args*))
  (let ((*package* (find-package :cl-user)))
    (loop for form = (read program nil program)
          until (eq form program)
          unless (is-prelude form) do (incf *written*)
          do (handler-case (eval form) (error (condition) (note condition))))))

(format *error-output* "~&tally ~D ~:*~D ~D ~D~%" *written* (length *raised*) (length *undefined*))
